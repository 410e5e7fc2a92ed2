#include "formats/perfetto/translator.hpp"

#include <algorithm>
#include <cmath>

#include "formats/chrome/event_parser.hpp"
#include "formats/perfetto/limits.hpp"
#include "formats/sort/packed_attributes.hpp"
#include "model/short_text.hpp"

namespace tickline::formats::perfetto {

namespace {

using chrome::Event;
using chrome::Kind;

constexpr std::int64_t kMicrosecondNs = 1000;

// Equal numbers of different kinds, or in different scopes, give different ids.
std::uint64_t id_of(std::uint64_t scope, std::uint64_t number) {
  return extend_hash(scope, {reinterpret_cast<const char*>(&number), sizeof number});
}

std::optional<Kind> kind_of(const TrackEvent& event) {
  if (event.legacy.phase != '\0') return chrome::kind_of_phase(event.legacy.phase);
  if (event.type == TrackEvent::Type::kSliceBegin) return Kind::kZoneBegin;
  if (event.type == TrackEvent::Type::kSliceEnd) return Kind::kZoneEnd;
  if (event.type == TrackEvent::Type::kInstant) return Kind::kInstant;
  return std::nullopt;
}

Kind kind_off_thread(Kind kind) {
  if (kind == Kind::kZoneBegin) return Kind::kSpanBegin;
  if (kind == Kind::kZoneEnd) return Kind::kSpanEnd;
  if (kind == Kind::kZone) return Kind::kSpan;
  if (kind == Kind::kInstant) return Kind::kSpanInstant;
  return kind;
}

bool is_async(Kind kind) {
  return kind == Kind::kSpanBegin || kind == Kind::kSpanEnd || kind == Kind::kSpan ||
         kind == Kind::kSpanInstant;
}

}  // namespace

void Translator::add(const Packet& packet) {
  if (packet.head.breaks_all) {
    ++break_count_;
    return;
  }
  const Spot spot{events_.problems, packet.position};
  Writer* writer = writer_of(packet, spot);
  if (writer == nullptr) return;
  std::optional<ClockTime> time;
  try {
    time = writer->sequence.advance(packet, clocks_, spot);
  } catch (const Malformed&) {
    writer->sequence.lose();
    writer->has_gap = true;
    return spot.note(kBrokenPacket);
  }
  if (!packet.head.has_event) return;
  if (const Cause* cause = add_event(packet, time, *writer, spot)) {
    spot.note(*cause);
    writer->has_gap |= cause == &kBrokenPacket || cause == &kLostState;
  }
}

void Translator::finish() {
  for (auto& [id, writer] : writers_) {
    if (writer.has_gap || writer.break_count != break_count_)
      close_gap(writer, writer.last_time_ns);
  }
  writers_.clear();
  halves_.finish();
}

Translator::Writer* Translator::writer_of(const Packet& packet, const Spot& spot) {
  const Packet::Head& head = packet.head;
  if (writers_.size() == kMaxSequences && !writers_.contains(head.sequence)) {
    if (head.has_event) spot.note(kTooManySequences);
    return nullptr;
  }
  const auto entry = writers_.try_emplace(head.sequence, sequence_bytes_, break_count_);
  Writer& writer = entry.first->second;
  // The service marks the first packet of every sequence so.
  const bool follows_loss = head.follows_loss && !entry.second;
  if (follows_loss) spot.note(kPacketLoss);
  if (follows_loss || head.is_broken || writer.break_count != break_count_) {
    writer.sequence.lose();
    writer.has_gap = true;
    writer.break_count = break_count_;
  }
  return &writer;
}

const Cause* Translator::add_event(const Packet& packet, std::optional<ClockTime> time,
                                   Writer& writer, const Spot& spot) {
  Sequence& sequence = writer.sequence;
  if (packet.head.needs_state && !sequence.is_whole()) return &kLostState;
  try {
    event_.read(packet.event, sequence, spot);
  } catch (const Malformed&) {
    return &kBrokenPacket;
  }
  const std::optional<Nanos> time_ns = time_of(time, sequence, spot);
  const bool needs_default_track =
      !event_.track && (sequence.defaults().track || sequence.thread().tid);
  if (sequence.is_lost() && (!time_ns || event_.has_unknown_id || needs_default_track))
    return &kLostState;
  if (!event_.track) event_.track = sequence.defaults().track;

  // Later values of a counter may build on these, so they count even if the event is unusable.
  add_extra_counters(time_ns, sequence, spot);
  const bool is_counter = event_.type == TrackEvent::Type::kCounter;
  if (is_counter) {
    if (!event_.counter_value) return &kBadCounter;
    add_counter(event_.track.value_or(0), *event_.counter_value, time_ns, sequence, spot);
  }
  if (!time_ns) return &kBadTime;
  return is_counter ? nullptr : add_slice(*time_ns, writer, spot);
}

std::optional<Nanos> Translator::time_of(std::optional<ClockTime> time, Sequence& sequence,
                                         const Spot& spot) {
  if (event_.time_step_us || event_.time_us) {
    const auto time_us =
        event_.time_step_us ? sequence.step_legacy_time_us(*event_.time_step_us) : event_.time_us;
    if (!time_us) return std::nullopt;
    const std::optional<Nanos> time_ns = to_nanos(*time_us, kMicrosecondNs);
    if (!time_ns) return std::nullopt;
    time = ClockTime{kMonotonicClock, *time_ns};
  }
  if (!time) return std::nullopt;
  return clocks_.to_trace_time(time->clock, time->time_ns, spot);
}

Translator::Place Translator::place_of(const Sequence& sequence, const Spot& spot) const {
  Place place{.track = event_.track.value_or(0)};
  const bool is_legacy = !event_.track || event_.type == TrackEvent::Type::kUnknown;
  if (place.track == 0 && is_legacy && sequence.thread().tid) {
    place.owner = sequence.thread();
    place.is_thread = true;
  } else if (const TrackEntry* track = tracks_.find(place.track)) {
    place.owner = tracks_.owner_of(*track);
    place.is_thread = track->kind == TrackEntry::Kind::kThread;
    if (!place.is_thread) place.track_name = tracks_.name_of(*track);
  } else if (place.track != 0) {
    spot.note(kUnknownTrack);
    place.track_name = "track " + std::to_string(place.track);
  }

  // An event on behalf of another process or thread.
  const Owner& other = event_.legacy.owner;
  if (other.pid)
    place = {.owner = {.pid = other.pid}, .track = id_of(hash_of_texts("process"), *other.pid)};
  if (other.tid && *other.tid != -1) {
    place.owner.tid = other.tid;
    place.is_thread = true;
  }
  return place;
}

const Cause* Translator::add_slice(Nanos time_ns, Writer& writer, const Spot& spot) {
  const std::optional<Kind> kind = kind_of(event_);
  if (!kind) {
    if (event_.legacy.phase == '\0') return &kUnsupportedType;
    spot.problems.note(Problem::kUnsupportedPhase, spot.position, event_.legacy.phase);
    return nullptr;
  }
  const Place place = place_of(writer.sequence, spot);
  const std::string pid = text_of(place.owner.pid);
  const std::string tid = text_of(place.owner.tid);
  Event event{.kind = *kind,
              .time_ns = time_ns,
              .end_ns = time_ns,
              .position = spot.position,
              .pid = pid,
              .tid = tid,
              .name = event_.name,
              .category = event_.category,
              .args = event_.args};
  if (const Cause* cause = apply_legacy(place, event)) return cause;
  if (event_.has_unknown_id) spot.note(kUnknownId);
  if (event_.has_typed_arguments) spot.note(kTypedArguments);

  const bool has_legacy_id = is_async(event.kind) && event_.legacy.id;
  if (!place.is_thread) event.kind = kind_off_thread(event.kind);
  if (is_async(event.kind) && !has_legacy_id) {
    event.id = id_of(hash_of_texts("track"), place.track);
    event.flags.names_track = !place.track_name.empty();
    event.tid = place.track_name;
    // An end closes the innermost slice of its track, so it must match no name.
    if (event.name.empty()) event.name = "(unnamed)";
    if (event.kind == Kind::kSpanEnd) event.name = {};
    event.flags.is_global |= event.kind == Kind::kSpanInstant && place.track == 0;
  }
  if (place.is_thread && event.kind != Kind::kMetadata) {
    if (writer.has_gap) close_gap(writer, time_ns);
    // An event may be dated back, and a gap must not cut the zones that began since.
    const bool is_same_thread = writer.last_thread == place.owner;
    writer.last_time_ns = is_same_thread ? std::max(writer.last_time_ns, time_ns) : time_ns;
    writer.last_thread = place.owner;
    writer.last_position = spot.position;
  }
  emit(event);
  add_flows(event, place.is_thread && !is_async(event.kind), spot);
  return nullptr;
}

const Cause* Translator::apply_legacy(const Place& place, Event& event) {
  const LegacyEvent& legacy = event_.legacy;
  if (event.kind == Kind::kZone) {
    const std::optional<Nanos> duration_ns =
        to_nanos(legacy.duration_us.value_or(-1), kMicrosecondNs);
    if (!duration_ns || *duration_ns < 0 || event.time_ns + *duration_ns > kMaxTime)
      return &kBadDuration;
    event.end_ns += *duration_ns;
  }
  if (chrome::needs_id(event.kind)) {
    // A track can stand in for the id of a span.
    if (!legacy.id) return is_async(event.kind) && !place.is_thread ? nullptr : &kNoId;
    event.id =
        id_of(hash_of_texts(event.category, legacy.id_scope, legacy.is_id_local ? event.pid : "*"),
              *legacy.id);
  } else if (legacy.bind_id) {
    event.id = id_of(hash_of_texts("binding"), *legacy.bind_id);
    event.flags.flow_in = legacy.flow_in;
    event.flags.flow_out = legacy.flow_out;
  }
  if (event.kind == Kind::kCounter && legacy.id) {
    event.name = event_.name.append("[").append(std::to_string(*legacy.id)).append("]");
  }
  event.flags.is_global = legacy.is_global;
  event.flags.binds_enclosing = legacy.binds_enclosing;
  return nullptr;
}

void Translator::add_extra_counters(std::optional<Nanos> time_ns, Sequence& sequence,
                                    const Spot& spot) {
  using List = std::vector<std::uint64_t>;
  const auto add_all = [&](const List& values, const List& own_tracks, const List& default_tracks,
                           bool are_real) {
    const List& tracks = own_tracks.empty() ? default_tracks : own_tracks;
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (own_tracks.empty() && sequence.is_lost()) {
        spot.note(kLostState);
      } else if (index >= tracks.size()) {
        spot.note(kBadCounter);
      } else {
        const Number value = are_real ? Number(std::bit_cast<double>(values[index]))
                                      : Number(static_cast<std::int64_t>(values[index]));
        add_counter(tracks[index], value, time_ns, sequence, spot);
      }
    }
  };
  const Sequence::Defaults& defaults = sequence.defaults();
  add_all(event_.counter_values, event_.counter_tracks, defaults.counter_tracks, false);
  add_all(event_.real_counter_values, event_.real_counter_tracks, defaults.real_counter_tracks,
          true);
}

void Translator::add_counter(std::uint64_t track, Number value, std::optional<Nanos> time_ns,
                             Sequence& sequence, const Spot& spot) {
  const auto is_finite = [](const Number& number) {
    const double* real = std::get_if<double>(&number);
    return real == nullptr || std::isfinite(*real);
  };
  const TrackEntry* counter = tracks_.counter(track);
  if (counter == nullptr || !is_finite(value)) return spot.note(kBadCounter);
  if (counter->is_incremental) {
    const std::optional<Number> total = sequence.step_counter(track, value, spot);
    if (!total) return spot.note(kLostState);
    value = *total;
  }
  value = product(value, counter->multiplier);
  if (!is_finite(value)) return spot.note(kBadCounter);
  if (!time_ns) return;

  counter_args_.clear();
  std::visit([&](auto number) { pack_attribute(counter_args_, "", number); }, value);
  const std::string pid = text_of(counter->owner.pid);
  emit({.kind = Kind::kCounter,
        .unit = counter->unit,
        .time_ns = *time_ns,
        .end_ns = *time_ns,
        .position = spot.position,
        .pid = pid,
        .name = counter->name,
        .args = counter_args_});
}

// A packet has at least four bytes, so the positions next to its own belong to no other event. That
// puts a flow's point just inside its slice, whatever else has the same time.
void Translator::add_flows(const Event& carrier, bool is_on_thread, const Spot& spot) {
  Event point{.flags = {.binds_enclosing = true, .keeps_place = true},
              .time_ns = carrier.time_ns,
              .end_ns = carrier.time_ns,
              .position = carrier.position + (carrier.kind == Kind::kZoneEnd ? -1 : 1),
              .pid = carrier.pid,
              .tid = carrier.tid,
              .name = carrier.name.empty() ? "flow" : carrier.name,
              .category = carrier.category};
  const auto add_point = [&](Kind kind, std::uint64_t flow) {
    if (!is_on_thread) return spot.problems.note(Problem::kFlowOutsideZone, spot.position);
    point.kind = kind;
    point.id = id_of(hash_of_texts("flow"), flow);
    emit(point);
  };
  for (const std::uint64_t flow : event_.flows) {
    if (std::ranges::count(event_.ending_flows, flow) == 0) add_point(Kind::kFlowStep, flow);
  }
  for (const std::uint64_t flow : event_.ending_flows) add_point(Kind::kFlowEnd, flow);
}

void Translator::close_gap(Writer& writer, Nanos end_ns) {
  writer.has_gap = false;
  if (!writer.last_thread.tid) return;
  const std::string pid = text_of(writer.last_thread.pid);
  const std::string tid = text_of(writer.last_thread.tid);
  emit({.kind = Kind::kGap,
        .time_ns = writer.last_time_ns,
        .end_ns = std::max(writer.last_time_ns, end_ns),
        .position = writer.last_position + 2,  // After the flows of that event.
        .pid = pid,
        .tid = tid});
}

void Translator::emit(const Event& event) {
  if (event.kind != Kind::kMetadata)
    events_.last_time_ns = std::max(events_.last_time_ns, event.end_ns);
  if (chrome::HalvesFeeder::takes(event)) {
    halves_.add(event);
  } else {
    timeline_.add(event);
  }
}

}  // namespace tickline::formats::perfetto
