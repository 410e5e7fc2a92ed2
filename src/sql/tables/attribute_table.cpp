#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <string>
#include <tuple>

#include "sql/tables/table.hpp"

namespace tickline::sql {
namespace {

namespace stored = store::attribute_column;

constexpr const char* kColumns =
    "track_id INTEGER, start_ns INTEGER, owner TEXT, owner_index INTEGER, key TEXT, value, "
    "type TEXT";

enum Column : std::uint8_t { kTrack, kStart, kOwner, kOwnerIndex, kKey, kValue, kType };

constexpr std::array<std::string_view, 3> kOwnerNames{"zone", "span", "message"};
constexpr std::array<std::string_view, 4> kTypeNames{"integer", "real", "boolean", "text"};

template <std::size_t kCount>
std::string_view name_of(std::int64_t number, const std::array<std::string_view, kCount>& names) {
  store::expect_intact(static_cast<std::uint64_t>(number) < kCount, "an attribute makes no sense");
  return names[number];
}

// Of two attributes with one owner and key the later stands, and they may be blocks apart. So the
// blocks are visited from the last written to the first, remembering what has been seen for as
// long as a block to come could hold the same owner.
class AttributeScan final : public Scan {
 public:
  explicit AttributeScan(Source& from) : Scan(from, store::BlockKind::kAttributes) {}

  Value column(int number) override {
    switch (number) {
      case kTrack:
        return std::int64_t{owner()};
      case kStart:
        return row()[stored::kTime];
      case kOwner:
        return name_of(row()[stored::kOwnerKind], kOwnerNames);
      case kOwnerIndex:
        return row()[stored::kOwnerIndex];
      case kKey:
        return text(row()[stored::kKey]);
      case kValue:
        return value();
      default:
        return name_of(row()[stored::kType], kTypeNames);
    }
  }

 private:
  // The owner's start, kind and index, and the key, which is a text because it may have many ids.
  using Identity = std::tuple<Nanos, std::int64_t, std::int64_t, std::string>;

  std::string_view text(std::int64_t id) const {
    return source().reader().text(static_cast<TextId>(id));
  }

  Value value() const {
    const auto type = static_cast<store::AttributeType>(row()[stored::kType]);
    if (type == store::AttributeType::kReal) return std::bit_cast<double>(row()[stored::kReal]);
    if (type == store::AttributeType::kText) return text(row()[stored::kText]);
    return row()[stored::kInteger];
  }

  void begin_owner(std::vector<store::BlockRef>& blocks) override {
    std::sort(blocks.begin(), blocks.end(),
              [](const auto& a, const auto& b) { return a.id > b.id; });
    seen_.clear();
    const ClockId clock = source().catalog().clock_of(TrackId{owner()});
    latest_of_last_ns_.assign(1, INT64_MIN);
    for (auto ref = blocks.rbegin(); ref != blocks.rend(); ++ref) {
      const Nanos last_ns = source().reader().to_capture_time(clock, ref->last_ns);
      latest_of_last_ns_.push_back(std::max(latest_of_last_ns_.back(), last_ns));
    }
  }

  void choose(Positions& positions) override {
    auto kept = positions.rbegin();
    for (auto at = positions.rbegin(); at != positions.rend(); ++at) {
      const store::Row& attribute = block().rows[*at];
      const std::size_t known = seen_.size();
      seen_.emplace_hint(seen_.begin(), attribute[stored::kTime], attribute[stored::kOwnerKind],
                         attribute[stored::kOwnerIndex], text(attribute[stored::kKey]));
      if (seen_.size() > known) *kept++ = *at;
    }
    positions.erase(positions.begin(), kept.base());

    const Nanos passed_ns = saturating_add(latest_of_last_ns_[later_blocks().size()], 1);
    seen_.erase(seen_.lower_bound({passed_ns, INT64_MIN, INT64_MIN, ""}), seen_.end());
  }

  std::set<Identity> seen_;
  std::vector<Nanos> latest_of_last_ns_;  // At n: the latest time in the last n blocks to visit.
};

std::unique_ptr<RowCursor> open(Source& source) {
  return std::make_unique<AttributeScan>(source);
}

}  // namespace

Table attributes_table() {
  return {"attributes", kColumns, kStart, kTrack, open};
}

}  // namespace tickline::sql
