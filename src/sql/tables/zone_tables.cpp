#include <array>

#include "model/words.hpp"
#include "sql/tables/table.hpp"

namespace tickline::sql {
namespace {

constexpr const char* kColumns =
    "track_id INTEGER, depth INTEGER, start_ns INTEGER, duration_ns INTEGER, name TEXT, "
    "label TEXT, self_ns INTEGER, path TEXT, group_name TEXT, site_id INTEGER, finished INTEGER, "
    "zone_index INTEGER, parent_index INTEGER, parent_start_ns INTEGER, role TEXT";

enum Column : std::uint8_t {
  kTrack,
  kDepth,
  kStart,
  kDuration,
  kName,
  kLabel,
  kSelf,
  kPath,
  kGroup,
  kSite,
  kFinished,
  kIndex,
  kParentIndex,
  kParentStart,
  kRole,
};

class ZoneScan final : public Scan {
 public:
  ZoneScan(Source& from, bool finished)
      : Scan(from, store::BlockKind::kZones), finished_(finished) {}

  Value column(int number) override {
    const store::Zone& zone = block().zones.zones[position()];
    switch (number) {
      case kTrack:
        return std::int64_t{owner()};
      case kDepth:
        return std::int64_t{zone.depth};
      case kStart:
        return zone.start_ns;
      case kDuration:
        return zone.duration_ns;
      case kName:
        return std::string_view(source().catalog()[zone.site].name);
      case kLabel:
        return zone.label == kNoText ? Value() : source().reader().text(zone.label);
      case kSelf:
        return finished_ ? zone.self_ns : Value();
      case kPath:
        return std::string_view(source().catalog()[zone.site].path);
      case kGroup:
        return std::string_view(source().catalog()[zone.site].group);
      case kSite:
        return std::int64_t{raw(zone.site)};
      case kFinished:
        return std::int64_t{finished_ ? 1 : 0};
      case kIndex:
        return index_at(position());
      case kRole:
        return std::string_view(role_name(source().catalog()[zone.site].role));
      case kParentIndex:
        return zone.depth == 0 ? Value() : parent().index;
      default:
        return zone.depth == 0 ? Value() : parent().start_ns;
    }
  }

 private:
  struct Parent {
    std::int64_t index = 0;
    Nanos start_ns = 0;
  };

  void choose(Positions& positions) override {
    const store::ZoneVector& zones = block().zones.zones;
    std::erase_if(positions, [&](std::uint32_t at) {
      return (zones[at].state == store::ZoneState::kFinished) != finished_;
    });
  }

  std::int64_t index_at(std::size_t at) const {
    return saturating_add(block().zones.first_index, static_cast<std::int64_t>(at));
  }

  // Few statements ask, so a block's parents are worked out at the first that does.
  const Parent& parent() {
    const std::int64_t first_row_id = row_id() - position();
    if (parents_.empty() || parents_of_ != first_row_id) {
      parents_of_ = first_row_id;
      parents_.clear();
      std::vector<Parent> stack(1);  // The parent of a zone stands at the zone's depth.
      for (const store::CarriedZone& zone : block().zones.carried) {
        stack.push_back({zone.index, zone.start_ns});
      }
      for (const store::Zone& zone : block().zones.zones) {
        stack.resize(std::size_t{zone.depth} + 1);
        stack.push_back({index_at(parents_.size()), zone.start_ns});
        parents_.push_back(stack[zone.depth]);
      }
    }
    return parents_[position()];
  }

  bool finished_;
  std::vector<Parent> parents_;
  std::int64_t parents_of_ = 0;
};

template <bool kOfFinished>
std::unique_ptr<RowCursor> open(Source& source) {
  return std::make_unique<ZoneScan>(source, kOfFinished);
}

}  // namespace

Table zones_table() {
  return {"zones", kColumns, kStart, kTrack, open<true>, true, true};
}

Table unfinished_zones_table() {
  return {"unfinished_zones", kColumns, kStart, kTrack, open<false>, true};
}

}  // namespace tickline::sql
