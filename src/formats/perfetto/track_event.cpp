#include "formats/perfetto/track_event.hpp"

#include <fmt/core.h>

#include <cmath>

#include "formats/chrome/limits.hpp"
#include "formats/perfetto/limits.hpp"
#include "formats/sort/packed_attributes.hpp"

namespace tickline::formats::perfetto {

namespace {

enum class EventField : std::uint32_t {
  kTimeStep = 1,
  kCategoryIds = 3,
  kAnnotation = 4,
  kTask = 5,
  kLegacy = 6,
  kType = 9,
  kNameId = 10,
  kTrack = 11,
  kCounterValues = 12,
  kTime = 16,
  kLog = 21,
  kCategory = 22,
  kName = 23,
  kCounterValue = 30,
  kCounterTracks = 31,
  kLocation = 33,
  kLocationId = 34,
  kOldFlows = 36,
  kOldEndingFlows = 42,
  kRealCounterValue = 44,
  kRealCounterTracks = 45,
  kRealCounterValues = 46,
  kFlows = 47,
  kEndingFlows = 48,
};
enum class LegacyField : std::uint32_t {
  kNameId = 1,
  kPhase = 2,
  kDuration = 3,
  kUnscopedId = 6,
  kIdScope = 7,
  kBindId = 8,
  kLocalId = 10,
  kGlobalId = 11,
  kBindsEnclosing = 12,
  kFlowDirection = 13,
  kInstantScope = 14,
  kPid = 18,
  kTid = 19,
};
enum class AnnotationField : std::uint32_t {
  kNameId = 1,
  kBool = 2,
  kUnsigned = 3,
  kSigned = 4,
  kReal = 5,
  kText = 6,
  kPointer = 7,
  kNested = 8,
  kJson = 9,
  kName = 10,
  kEntry = 11,
  kItem = 12,
  kMessage = 14,
  kTextId = 17,
};
enum class NestedField : std::uint32_t {
  kKey = 2,
  kEntry = 3,
  kItem = 4,
  kSigned = 5,
  kReal = 6,
  kBool = 7,
  kText = 8
};
enum LocationField : std::uint32_t { kFile = 2, kFunction = 3, kLine = 4 };
// A task has only the location.
enum LogField : std::uint32_t { kLogLocationId = 1, kLogBodyId = 2 };

std::string item_key(const std::string& key, std::size_t index) {
  return key + "[" + std::to_string(index) + "]";
}

class EventReader {
 public:
  EventReader(TrackEvent& event, const Sequence& sequence, const Spot& spot)
      : event_(event), sequence_(sequence), spot_(spot) {}

  void read(std::string_view message) {
    for (Field field(message); field.next();) read_field(field);
    if (event_.category.size() > chrome::kMaxCategoryBytes) {
      event_.category = spot_.text(event_.category, chrome::kMaxCategoryBytes);
    }
    if (has_huge_args_) spot_.problems.note(Problem::kHugeArgs, spot_.position);
  }

 private:
  void read_field(const Field& field) {
    using enum EventField;
    switch (static_cast<EventField>(field.number())) {
      case kType:
        event_.type = field.uint64() <= 4 ? static_cast<TrackEvent::Type>(field.uint64())
                                          : TrackEvent::Type::kUnknown;
        break;
      case kTrack:
        event_.track = field.uint64();
        break;
      case kName:
        event_.name = spot_.text(field.bytes());
        break;
      case kNameId:
        read_name_id(field.uint64());
        break;
      case kCategory:
        add_category(spot_.text(field.bytes()));
        break;
      case kCategoryIds:
        read_category_ids(field);
        break;
      case kTimeStep:
        event_.time_step_us = field.int64();
        break;
      case kTime:
        event_.time_us = field.int64();
        break;
      case kCounterValue:
        event_.counter_value = field.int64();
        break;
      case kRealCounterValue:
        event_.counter_value = field.real();
        break;
      case kCounterTracks:
        field.append_varints(event_.counter_tracks);
        break;
      case kCounterValues:
        field.append_varints(event_.counter_values);
        break;
      case kRealCounterTracks:
        field.append_varints(event_.real_counter_tracks);
        break;
      case kRealCounterValues:
        field.append_fixed64s(event_.real_counter_values);
        break;
      case kFlows:
        field.append_fixed64s(event_.flows);
        break;
      case kEndingFlows:
        field.append_fixed64s(event_.ending_flows);
        break;
      case kOldFlows:
        field.append_varints(event_.flows);
        break;
      case kOldEndingFlows:
        field.append_varints(event_.ending_flows);
        break;
      case kLegacy:
        read_legacy(field.bytes());
        break;
      case kAnnotation:
        read_annotation(field.bytes(), name_in(field.bytes()), 0);
        break;
      case kLocation:
        read_location("source", field.bytes());
        break;
      case kLocationId:
        read_location("source", look_up(Table::kLocations, field.uint64()));
        break;
      case kTask:
        read_log("posted_from", field.bytes());
        break;
      case kLog:
        read_log("source", field.bytes());
        break;
      default:
        event_.has_typed_arguments |= field.has_bytes();
    }
  }

  void read_legacy(std::string_view message) {
    using enum LegacyField;
    LegacyEvent& legacy = event_.legacy;
    for (Field field(message); field.next();) {
      const auto number = static_cast<LegacyField>(field.number());
      switch (number) {
        case kNameId:
          read_name_id(field.uint64());
          break;
        case kPhase:
          if (field.uint64() > ' ' && field.uint64() <= '~')
            legacy.phase = static_cast<char>(field.uint64());
          break;
        case kDuration:
          legacy.duration_us = field.int64();
          break;
        case kUnscopedId:
        case kLocalId:
        case kGlobalId:
          legacy.id = field.uint64();
          legacy.is_id_local = number == kLocalId;
          break;
        case kIdScope:
          legacy.id_scope = field.bytes();
          break;
        case kBindId:
          legacy.bind_id = field.uint64();
          break;
        case kBindsEnclosing:
          legacy.binds_enclosing = field.truth();
          break;
        case kFlowDirection:
          legacy.flow_in = (field.uint64() & 1) != 0;
          legacy.flow_out = (field.uint64() & 2) != 0;
          break;
        case kInstantScope:
          legacy.is_global = field.uint64() == 1;
          break;
        case kPid:
          legacy.owner.pid = field.int32();
          break;
        case kTid:
          legacy.owner.tid = field.int32();
          break;
      }
    }
  }

  // Id 0 means that there is none.
  std::string_view look_up(Table table, std::uint64_t id) {
    const std::string* found = sequence_.interned(table, id);
    event_.has_unknown_id |= found == nullptr && id != 0;
    return found == nullptr ? std::string_view() : std::string_view(*found);
  }

  void read_name_id(std::uint64_t id) {
    if (const std::string_view name = look_up(Table::kNames, id); !name.empty()) event_.name = name;
  }

  void read_category_ids(const Field& field) {
    if (!field.has_bytes()) add_category(look_up(Table::kCategories, field.uint64()));
    for (std::string_view packed = field.bytes(); !packed.empty();) {
      add_category(look_up(Table::kCategories, take_varint(packed)));
    }
  }

  void add_category(std::string_view category) {
    if (category.empty() || event_.category.size() > chrome::kMaxCategoryBytes) return;
    event_.category.append(event_.category.empty() ? "" : ",").append(category);
  }

  void read_log(const std::string& location_key, std::string_view message) {
    for (Field field(message); field.next();) {
      if (field.number() == kLogLocationId)
        read_location(location_key, look_up(Table::kLocations, field.uint64()));
      if (field.number() == kLogBodyId) add_interned("message", Table::kLogBodies, field.uint64());
    }
  }

  void read_location(const std::string& key, std::string_view message) {
    for (Field field(message); !has_huge_args_ && field.next();) {
      if (field.number() == kFile) add_text(key + ".file", field.bytes());
      if (field.number() == kFunction) add_text(key + ".function", field.bytes());
      if (field.number() == kLine) add(key + ".line", field.int64());
    }
  }

  std::string name_in(std::string_view annotation) {
    std::string_view name;
    for (Field field(annotation); field.next();) {
      const auto number = static_cast<AnnotationField>(field.number());
      if (number == AnnotationField::kName) name = field.bytes();
      if (number == AnnotationField::kNameId) name = look_up(Table::kKeys, field.uint64());
    }
    return key_of(name);
  }

  // One that is too long stays so, and is then left out.
  std::string key_of(std::string_view name) const {
    if (name.size() > chrome::kMaxArgsKeyBytes)
      return std::string(name.substr(0, chrome::kMaxArgsKeyBytes + 1));
    return name.empty() ? "(unnamed)" : spot_.text(name);
  }

  bool fits(const std::string& key, int depth) {
    const bool has_room = key.size() <= chrome::kMaxArgsKeyBytes && depth < chrome::kMaxArgsDepth &&
                          args_count_ < chrome::kMaxArgsCount &&
                          event_.args.size() <= chrome::kMaxArgsBytes;
    has_huge_args_ |= !has_room;
    return has_room;
  }

  void read_annotation(std::string_view message, const std::string& key, int depth) {
    using enum AnnotationField;
    std::size_t item_count = 0;
    for (Field field(message); field.next() && fits(key, depth);) {
      switch (static_cast<AnnotationField>(field.number())) {
        case kBool:
          add(key, field.truth());
          break;
        case kSigned:
          add(key, field.int64());
          break;
        case kUnsigned:
          field.int64() >= 0 ? add(key, field.int64())
                             : add_text(key, std::to_string(field.uint64()));
          break;
        case kReal:
          add_real(key, field.real());
          break;
        case kPointer:
          add_text(key, fmt::format("{:#x}", field.uint64()));
          break;
        case kText:
        case kJson:
          add_text(key, field.bytes());
          break;
        case kTextId:
          add_interned(key, Table::kValues, field.uint64());
          break;
        case kEntry:
          read_annotation(field.bytes(), key + "." + name_in(field.bytes()), depth + 1);
          break;
        case kItem:
          read_annotation(field.bytes(), item_key(key, item_count++), depth + 1);
          break;
        case kNested:
          read_nested(field.bytes(), key, depth);
          break;
        case kMessage:
          event_.has_typed_arguments = true;
          break;
        default:
          break;
      }
    }
  }

  // The older form of a structure, in which a dictionary has its keys and values in two lists.
  void read_nested(std::string_view message, const std::string& key, int depth) {
    using enum NestedField;
    Field keys(message);
    const auto next_key = [&] {
      while (keys.next()) {
        if (static_cast<NestedField>(keys.number()) == kKey) return key_of(keys.bytes());
      }
      return key_of("");
    };
    std::size_t item_count = 0;
    for (Field field(message); field.next() && fits(key, depth);) {
      switch (static_cast<NestedField>(field.number())) {
        case kEntry:
          read_nested(field.bytes(), key + "." + next_key(), depth + 1);
          break;
        case kItem:
          read_nested(field.bytes(), item_key(key, item_count++), depth + 1);
          break;
        case kSigned:
          add(key, field.int64());
          break;
        case kReal:
          add_real(key, field.real());
          break;
        case kBool:
          add(key, field.truth());
          break;
        case kText:
          add_text(key, field.bytes());
          break;
        default:
          break;
      }
    }
  }

  void add_interned(const std::string& key, Table table, std::uint64_t id) {
    const std::string_view text = look_up(table, id);
    if (text.data() != nullptr) add(key, text);
  }

  void add_real(const std::string& key, double value) {
    std::isfinite(value) ? add(key, value) : add_text(key, std::to_string(value));
  }

  void add_text(const std::string& key, std::string_view bytes) {
    if (fits(key, 0)) add(key, std::string_view(spot_.text(bytes)));
  }

  template <typename Value>
  void add(const std::string& key, Value value) {
    if (!fits(key, 0)) return;
    ++args_count_;
    pack_attribute(event_.args, key, value);
  }

  TrackEvent& event_;
  const Sequence& sequence_;
  const Spot& spot_;
  std::size_t args_count_ = 0;
  bool has_huge_args_ = false;
};

}  // namespace

void TrackEvent::read(std::string_view message, const Sequence& sequence, const Spot& spot) {
  // One by one, so that the strings and lists keep their memory.
  const auto lists = {&counter_tracks,      &counter_values, &real_counter_tracks,
                      &real_counter_values, &flows,          &ending_flows};
  for (auto* list : lists) list->clear();
  for (std::string* text : {&name, &category, &args}) text->clear();
  type = Type::kUnknown;
  track.reset();
  counter_value.reset();
  time_step_us = time_us = std::nullopt;
  legacy = {};
  has_unknown_id = has_typed_arguments = false;

  EventReader(*this, sequence, spot).read(message);
  for (auto* list : lists) {
    if (list->size() <= kMaxListItems) continue;
    list->resize(kMaxListItems);
    spot.note(kLongList);
  }
}

}  // namespace tickline::formats::perfetto
