#include "formats/capture/attribute_cursor.hpp"

#include <bit>

namespace tickline::formats::capture {

namespace column = store::attribute_column;

AttributeCursor::AttributeCursor(store::Reader& reader, TrackId track, store::AttributeOwner owner,
                                 TimeRange range)
    : reader_(reader),
      clock_(reader.catalog().clock_of(track)),
      owner_(owner),
      rows_(reader, store::BlockKind::kAttributes, {{raw(track), clock_}}, range),
      has_row_(rows_.next()) {}

std::span<const Attribute> AttributeCursor::take(Nanos start_ns, std::int64_t index) {
  if (!has_row_ && waiting_.empty()) return {};
  return take_at(reader_.to_capture_time(clock_, start_ns), index);
}

std::span<const Attribute> AttributeCursor::take_at(Nanos now_ns, std::int64_t index) {
  if (!has_row_ && waiting_.empty()) return {};
  for (; has_row_ && rows_.time_ns() <= now_ns; has_row_ = rows_.next()) {
    const store::Row& row = rows_.row();
    if (row[column::kOwnerKind] == raw(owner_)) waiting_.emplace(row[column::kOwnerIndex], row);
  }
  texts_.clear();
  taken_.clear();
  const auto [first, end] = waiting_.equal_range(index);
  for (auto entry = first; entry != end; ++entry) {
    const store::Row& row = entry->second;
    auto& value =
        taken_.emplace_back(Attribute{keep_text(row[column::kKey]), row[column::kInteger]}).value;
    switch (static_cast<store::AttributeType>(row[column::kType])) {
      case store::AttributeType::kReal:
        value = std::bit_cast<double>(row[column::kReal]);
        break;
      case store::AttributeType::kBoolean:
        value = row[column::kInteger] != 0;
        break;
      case store::AttributeType::kText:
        value = keep_text(row[column::kText]);
        break;
      case store::AttributeType::kInteger:
        break;
    }
  }
  waiting_.erase(first, end);
  return taken_;
}

std::string_view AttributeCursor::keep_text(std::int64_t id) {
  return texts_.emplace_back(reader_.text(static_cast<TextId>(id)));
}

}  // namespace tickline::formats::capture
