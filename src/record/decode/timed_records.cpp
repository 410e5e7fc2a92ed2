#include "record/decode/timed_records.hpp"

#include <algorithm>

#include "record/decode/deferred_format.hpp"
#include "record/decode/trigger_records.hpp"

namespace tickline::record {
namespace {

constexpr std::size_t kMaxLanes = 1024;

}  // namespace

bool format_text(ProcessContext& context, std::uint32_t site,
                 std::span<const std::uint64_t> arguments) {
  const std::optional<std::string_view> format = context.definitions.name(site, kTlDefineFormat);
  if (!format) return false;
  // Split first, so that a bracket in an argument is never taken for a path.
  const auto [path, leaf] = split_path(*format);
  context.path.clear();
  context.text.clear();
  DeferredFormat printer(arguments);
  printer.append(path, context.path);
  printer.append(leaf, context.text);
  if (printer.cut_a_string()) context.problems.add(Problem::kCutText);
  if (printer.met_unknown_conversion()) context.problems.add(Problem::kUnknownConversion);
  return !printer.ran_out_of_arguments();
}

bool TimedRecords::decode(std::uint32_t type, std::span<const std::uint64_t> payload,
                          Nanos time_ns) {
  const auto add_whole = [&](const auto& record) { return record && add(*record, time_ns); };
  switch (type) {
    case kTlRecordMessage:
      return add_message(payload, time_ns);
    case kTlRecordMarker:
      return add_whole(read_record<TlMarkerRecord>(payload));
    case kTlRecordFrame:
      return add_whole(read_record<TlFrameRecord>(payload));
    case kTlRecordPlot: {
      const auto record = read_record<TlPlotRecord>(payload);
      return record && process_.series.add(*record, time_ns);
    }
    case kTlRecordPause:
      return add_whole(read_record<TlPauseRecord>(payload));
    case kTlRecordExplicitZone:
      return add_whole(read_record<TlExplicitZoneRecord>(payload));
    case kTlRecordStat: {
      const auto record = read_record<TlStatRecord>(payload);
      return record && process_.series.add(*record);
    }
    case kTlRecordLock: {
      const auto record = read_record<TlLockRecord>(payload);
      return record && locks_.add(*record, time_ns);
    }
    case kTlRecordLockHold: {
      const auto record = read_record<TlLockHoldRecord>(payload);
      return record && locks_.add(*record, time_ns);
    }
    case kTlRecordWarning:
      return add_warning(payload);
    case kTlRecordFrameBudget:
    case kTlRecordLockFilter: {
      const auto record = read_record<TlLimitRecord>(payload);
      return record && set_limit(type, *record);
    }
    case kTlRecordMemory:
    case kTlRecordSpan:
    case kTlRecordCalibration:
    case kTlRecordGpuZone:
    case kTlRecordLoop:
      return process_.cross_thread.decode(type, payload, track_, time_ns);
    case kTlRecordStep:
    case kTlRecordStepEnd:
    case kTlRecordStepAttribute:
    case kTlRecordWaitedFor:
    case kTlRecordClockProbe:
      return process_.cross_thread.steps().decode(type, payload, track_, tid_, time_ns);
    case kTlRecordTrigger:
      return decode_trigger(context_, payload, track_, time_ns);
    default:
      context_.skip(Problem::kUnknownRecord);
      return true;
  }
}

void TimedRecords::note_gap(Nanos time_ns) {
  locks_.cut(time_ns);
  stack_.clear();
}

void TimedRecords::close(Nanos time_ns) {
  locks_.cut(time_ns);
  process_.cross_thread.steps().end_thread(track_);
  for (const Lane& lane : lanes_) context_.sink.close_track(lane.track, lane.end_ns);
}

bool TimedRecords::add_message(std::span<const std::uint64_t> payload, Nanos time_ns) {
  const auto record = read_record<TlFormattedRecord>(payload);
  if (!record || !format_text(context_, record->site, payload.subspan(1))) return false;
  const auto severity = std::min<std::uint32_t>(record->severity, raw(Severity::kError));
  const Attribute stack{"stack", std::string_view(stack_)};
  context_.sink.add_message({track_, time_ns, static_cast<Severity>(severity), false, context_.path,
                             context_.text, context_.definitions.site(record->site)},
                            {&stack, stack_.empty() ? 0U : 1U});
  stack_.clear();
  return true;
}

bool TimedRecords::add_warning(std::span<const std::uint64_t> payload) {
  const auto record = read_record<TlFormattedRecord>(payload);
  if (!record || !format_text(context_, record->site, payload.subspan(1))) return false;
  // A program does not get to invent codes without bound.
  constexpr std::array<std::string_view, 3> kCodes{"not_instrumented", "connection_not_followed",
                                                   "calls_too_deep"};
  const bool is_known = std::ranges::find(kCodes, context_.path) != kCodes.end();
  context_.sink.add_warning({is_known ? context_.path : "from_the_program", context_.text, 1});
  return true;
}

bool TimedRecords::add(const TlMarkerRecord& record, Nanos time_ns) {
  const auto name = context_.definitions.name(record.site, kTlDefineSite);
  if (!name) return false;
  if (const std::optional<Nanos> chosen_ns = context_.choose_time(record.time_ns, time_ns)) {
    const auto [path, leaf] = split_path(*name);
    context_.sink.add_message({track_, *chosen_ns, Severity::kInfo, true, path, leaf,
                               context_.definitions.site(record.site)},
                              {});
  }
  return true;
}

void TimedRecords::add_frame(std::optional<Frame> frame, bool has_explicit_time) {
  if (!frame) return;
  if (frame->duration_ns < 0 && has_explicit_time) return context_.skip(Problem::kBadTime);
  // Two threads that mark at once can draw their ordinals and read the clock in opposite orders.
  frame->duration_ns = std::max<Nanos>(frame->duration_ns, 0);
  context_.sink.add_frame(*frame);
  process_.series.add_frame(*frame);
}

bool TimedRecords::add(const TlFrameRecord& record, Nanos time_ns) {
  if (record.set == kTlNoRoomDefinition) {
    context_.skip(Problem::kTooManyNames);
    return true;
  }
  const std::optional<FrameSetId> set = context_.definitions.frame_set(record.set);
  if (!set || record.edge > kTlFrameEnd || record.ordinal > kMaxBelievableCount) return false;
  const std::optional<Nanos> chosen_ns = context_.choose_time(record.time_ns, time_ns);
  if (!chosen_ns) return true;

  FrameMatcher& matcher = context_.frames.try_emplace(*set, *set).first->second;
  const auto ordinal = static_cast<std::int64_t>(record.ordinal);
  const bool is_explicit = record.time_ns != kTlTimeOfWord;
  if (record.edge == kTlFrameBoundary && ordinal > 0) {
    add_frame(matcher.end(ordinal - 1, *chosen_ns, track_), is_explicit);
  }
  add_frame(record.edge == kTlFrameEnd ? matcher.end(ordinal, *chosen_ns, track_)
                                       : matcher.start(ordinal, *chosen_ns),
            is_explicit);
  return true;
}

bool TimedRecords::set_limit(std::uint32_t type, const TlLimitRecord& record) {
  const Nanos limit_ns = std::clamp<Nanos>(record.duration_ns, 0, kMaxTime);
  if (type == kTlRecordLockFilter) {
    LockNames::Entry* lock = process_.locks.find(record.definition);
    if (lock != nullptr) lock->min_ns = limit_ns;
    return lock != nullptr;
  }
  const std::optional<FrameSetId> set = context_.definitions.frame_set(record.definition);
  if (set) context_.sink.set_frame_budget(*set, limit_ns);
  return set || record.definition == kTlNoRoomDefinition;
}

bool TimedRecords::add(const TlPauseRecord& record, Nanos time_ns) {
  const Nanos start_ns = context_.clock.to_ns(record.paused_ticks).value_or(time_ns);
  context_.sink.add_gap(
      {context_.process, std::nullopt, GapReason::kPaused, std::min(start_ns, time_ns), time_ns});
  return true;
}

bool TimedRecords::add(const TlExplicitZoneRecord& record, Nanos /*time_ns*/) {
  const std::optional<SiteId> site = context_.definitions.site(record.site);
  if (!site) return false;
  if (!is_in_range(record.start_ns) || !is_in_range(record.end_ns) ||
      record.end_ns < record.start_ns) {
    context_.skip(Problem::kBadTime);
    return true;
  }
  auto lane = std::find_if(lanes_.begin(), lanes_.end(),
                           [&](const Lane& used) { return used.end_ns <= record.start_ns; });
  if (lane == lanes_.end()) {
    if (lanes_.size() == kMaxLanes) {
      context_.skip(Problem::kTooManyLanes);
      return true;
    }
    const Track track{.process = context_.process,
                      .kind = TrackKind::kExplicit,
                      .tid = tid_,
                      .sort_index = std::ssize(lanes_),
                      .parent = track_};
    lane = lanes_.insert(lane, {context_.sink.add_track(track), record.end_ns});
  }
  lane->end_ns = record.end_ns;
  const std::array steps{ZoneEvent::begin(record.start_ns, *site), ZoneEvent::end(record.end_ns)};
  context_.sink.add_zone_events(lane->track, steps);
  return true;
}

}  // namespace tickline::record
