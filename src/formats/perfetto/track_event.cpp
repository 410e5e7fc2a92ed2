#include "formats/perfetto/track_event.hpp"

#include "formats/chrome/limits.hpp"
#include "formats/perfetto/arguments.hpp"
#include "formats/perfetto/limits.hpp"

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
  kCorrelation = 52,
  kCorrelationText = 53,
  kCorrelationTextId = 54,
  kStackId = 56,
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
class EventReader {
 public:
  EventReader(TrackEvent& event, const Sequence& sequence, const Spot& spot)
      : event_(event), spot_(spot), arguments_(event, sequence, spot) {}

  void read(std::string_view message) {
    for (Field field(message); field.next();) read_field(field);
    if (event_.category.size() > chrome::kMaxCategoryBytes) {
      event_.category = spot_.text(event_.category, chrome::kMaxCategoryBytes);
    }
    if (arguments_.has_left_out()) spot_.problems.note(Problem::kHugeArgs, spot_.position);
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
        arguments_.read_annotation(field.bytes());
        break;
      case kLocation:
        arguments_.read_location("source", field.bytes());
        break;
      case kLocationId:
        arguments_.read_location("source", arguments_.look_up(Table::kLocations, field.uint64()));
        break;
      case kTask:
        arguments_.read_log("posted_from", field.bytes());
        break;
      case kLog:
        arguments_.read_log("source", field.bytes());
        break;
      case kCorrelation:
        arguments_.add_unsigned("correlation_id", field.uint64());
        break;
      case kCorrelationText:
        arguments_.add_text("correlation_id", field.bytes());
        break;
      case kCorrelationTextId:
      case kStackId:
        event_.has_typed_arguments = true;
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

  void read_name_id(std::uint64_t id) {
    if (const std::string_view name = arguments_.look_up(Table::kNames, id); !name.empty())
      event_.name = name;
  }

  void read_category_ids(const Field& field) {
    if (!field.has_bytes()) add_category(arguments_.look_up(Table::kCategories, field.uint64()));
    for (std::string_view packed = field.bytes(); !packed.empty();) {
      add_category(arguments_.look_up(Table::kCategories, take_varint(packed)));
    }
  }

  void add_category(std::string_view category) {
    if (category.empty() || event_.category.size() > chrome::kMaxCategoryBytes) return;
    event_.category.append(event_.category.empty() ? "" : ",").append(category);
  }

  TrackEvent& event_;
  const Spot& spot_;
  ArgumentReader arguments_;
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
