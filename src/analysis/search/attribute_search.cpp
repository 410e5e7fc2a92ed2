#include "analysis/search/attribute_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <tuple>
#include <unordered_map>

#include "analysis/search/places.hpp"
#include "store/search/candidates.hpp"

namespace tickline::analysis {
namespace {

namespace column = store::attribute_column;
using store::AttributeType;
using store::BlockKind;
using store::Row;

bool holds_text(const Row& row) {
  return row[column::kType] == raw(AttributeType::kText);
}

std::string number_text(const Row& row) {
  if (row[column::kType] == raw(AttributeType::kReal)) {
    return fmt::format("{}", std::bit_cast<double>(row[column::kReal]));
  }
  if (row[column::kType] == raw(AttributeType::kBoolean)) {
    return row[column::kInteger] != 0 ? "true" : "false";
  }
  return std::to_string(row[column::kInteger]);
}

// Gives equal keys one number, although a text may have several ids.
class KeyNumbers {
 public:
  explicit KeyNumbers(store::Reader& reader) : reader_(reader) {}

  std::int64_t of(std::int64_t id) {
    const auto [known, added] = by_id_.try_emplace(id);
    if (added) {
      const std::string key(reader_.text(static_cast<TextId>(id)));
      known->second = by_text_.try_emplace(key, id).first->second;
    }
    return known->second;
  }

 private:
  store::Reader& reader_;
  std::unordered_map<std::int64_t, std::int64_t> by_id_;
  std::unordered_map<std::string, std::int64_t> by_text_;
};

// A matching row, and which value of which owner it sets.
struct Setting {
  using Slot = std::tuple<Nanos, std::int64_t, std::int64_t, std::int64_t>;

  Slot slot;
  const Row* row;
  bool replaced = false;
};

class AttributeSearch {
 public:
  AttributeSearch(store::Reader& reader, const SearchQuery& query, Matcher& matcher, HitList& hits)
      : reader_(reader), query_(query), matcher_(matcher), hits_(hits), owners_(reader) {}

  void scan(const store::BlockRef& block) {
    const auto track = static_cast<TrackId>(block.owner);
    const ClockId clock = reader_.catalog().clock_of(track);
    const TimeRange range = reader_.to_clock_range(clock, query_.selection.range);
    const std::vector<Row> rows = rows_of(block);
    KeyNumbers keys(reader_);
    std::vector<Setting> found;
    for (const Row& row : rows) {
      if (range.contains(row[column::kTime]) && matches(row)) {
        found.push_back({slot_of(row, keys), &row});
      }
    }
    if (found.empty()) return;
    mark_replaced(block, rows, keys, found);
    for (const Setting& setting : found) {
      if (!setting.replaced) add(track, clock, *setting.row);
    }
  }

 private:
  std::vector<Row> rows_of(const store::BlockRef& block) {
    return store::decode_row_block(BlockKind::kAttributes, reader_.read_block(block));
  }

  static Setting::Slot slot_of(const Row& row, KeyNumbers& keys) {
    return {row[column::kTime], row[column::kOwnerKind], row[column::kOwnerIndex],
            keys.of(row[column::kKey])};
  }

  bool matches(const Row& row) {
    if (matcher_.texts().has(static_cast<TextId>(row[column::kKey]))) return true;
    if (holds_text(row)) return matcher_.texts().has(static_cast<TextId>(row[column::kText]));
    return matcher_.may_match_number() && matcher_.matches("", number_text(row));
  }

  // Of two rows with one slot the later stands: by block id, then by row.
  void mark_replaced(const store::BlockRef& block, const std::vector<Row>& rows, KeyNumbers& keys,
                     std::vector<Setting>& found) {
    const TimeRange times{found.front().row->at(column::kTime),
                          found.back().row->at(column::kTime) + 1};
    std::sort(found.begin(), found.end(),
              [](const Setting& a, const Setting& b) { return a.slot < b.slot; });
    const auto mark_by = [&](const std::vector<Row>& others, bool is_later_block) {
      // Both are in time order.
      auto next = found.begin();
      for (const Row& row : others) {
        while (next != found.end() && std::get<0>(next->slot) < row[column::kTime]) ++next;
        if (next == found.end()) return;
        if (std::get<0>(next->slot) != row[column::kTime]) continue;
        const Setting::Slot slot = slot_of(row, keys);
        auto same = std::lower_bound(next, found.end(), slot, is_before);
        for (; same != found.end() && same->slot == slot; ++same) {
          same->replaced |= is_later_block || same->row < &row;
        }
      }
    };
    mark_by(rows, false);
    const auto track = static_cast<std::uint32_t>(block.owner);
    for (const store::BlockRef& other : reader_.blocks(BlockKind::kAttributes, track, times)) {
      if (other.id > block.id) mark_by(rows_of(other), true);
    }
  }

  static bool is_before(const Setting& setting, const Setting::Slot& slot) {
    return setting.slot < slot;
  }

  void add(TrackId track, ClockId clock, const Row& row) {
    if (query_.limits_duration()) {
      const HitPlace owner = owners_.owner_of(track, row);
      if (owner.kind == HitPlace::Kind::kMessage || !query_.allows_duration(owner.duration_ns))
        return;
    }
    hits_.count(1);
    if (!hits_.has_room_at(reader_.to_capture_time(clock, row[column::kTime]))) return;
    std::string text(reader_.text(static_cast<TextId>(row[column::kKey])));
    text += '=';
    text += holds_text(row) ? std::string(reader_.text(static_cast<TextId>(row[column::kText])))
                            : number_text(row);
    hits_.offer({owners_.owner_of(track, row), HitKind::kAttribute, std::move(text)});
  }

  store::Reader& reader_;
  const SearchQuery& query_;
  Matcher& matcher_;
  HitList& hits_;
  OwnerFinder owners_;
};

}  // namespace

void search_attributes(store::Reader& reader, const SearchQuery& query, Matcher& matcher,
                       HitList& hits) {
  // The index knows neither numbers nor what was replaced, so it only says which blocks to read.
  const auto takes_key = [&](std::uint32_t key, bool has_text) {
    return matcher.texts().has(TextId{key}) || (!has_text && matcher.may_match_number());
  };
  const std::vector<store::Candidate> candidates = store::find_candidates(
      reader, BlockKind::kAttributes, query.selection, {takes_key, &matcher.texts()});
  AttributeSearch search(reader, query, matcher, hits);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    search.scan(candidates[i].block);
    reader.report_progress(static_cast<double>(i + 1) / static_cast<double>(candidates.size()));
  }
}

}  // namespace tickline::analysis
