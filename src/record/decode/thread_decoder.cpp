#include "record/decode/thread_decoder.hpp"

#include <algorithm>
#include <utility>

#include "record/decode/stack_text.hpp"

namespace tickline::record {
namespace {

using Kind = StackChange::Kind;

constexpr std::uint32_t kTypeMask = (1U << kTlTypeBits) - 1;

std::string default_name(const ProcessContext& context, const TlChunkOrigin& origin) {
  return origin.tid == context.main_tid ? "main" : "";
}

}  // namespace

ThreadDecoder::ThreadDecoder(ProcessRecords& process, Steps& steps, const TlChunkOrigin& origin,
                             std::optional<TrackId> track)
    : context_(process.context),
      fibers_(process.cross_thread.fibers()),
      track_{.process = context_.process,
             .tid = std::to_string(origin.tid),
             .name = default_name(context_, origin)},
      track_id_(track ? *track : context_.sink.add_track(track_)),
      timed_records_(process, track_id_, track_.tid),
      stack_(context_, process.series, track_id_, steps),
      next_sequence_(origin.sequence) {
  if (track) context_.sink.update_track(track_id_, track_);
}

void ThreadDecoder::decode(const PiecePacket& piece, Words words) {
  const bool is_sound = !piece.is_damaged && (!piece.starts_chunk || start_chunk(piece.origin)) &&
                        (is_damaged_ || decode_words(words));
  if (!is_sound) note_damage();
  stack_.flush();
}

void ThreadDecoder::close(Nanos time_ns) {
  const Nanos end_ns = std::max(time_ns, last_event_ns());
  if (end_ns != -kMaxTime) end_damage(end_ns);
  timed_records_.close(end_ns);
  stack_.close(end_ns);
}

bool ThreadDecoder::start_chunk(const TlChunkOrigin& origin) {
  const std::optional<Nanos> time_ns = context_.clock.to_ns(origin.base_ticks);
  if (!time_ns) return false;
  if (origin.sequence != next_sequence_ && origin.sequence + 1 != next_sequence_) note_damage();
  next_sequence_ = origin.sequence + 1;
  end_damage(*time_ns);
  base_ticks_ = origin.base_ticks;
  if (last_record_ns_ == -kMaxTime) last_record_ns_ = *time_ns;
  fiber_ = {};
  return rename(origin.thread_name) &&
         change_stack(StackChange::resync(*time_ns, origin.depth, origin.depth));
}

std::size_t ThreadDecoder::decode_plain_zones(Words words) {
  return fiber_.fiber == 0 ? stack_.decode_plain_zones(words, line_, base_ticks_) : 0;
}

bool ThreadDecoder::decode_words(Words words) {
  // A line past the last reading is only a guess, and there are new readings by now.
  line_ = {};
  while (!(words = words.subspan(decode_plain_zones(words))).empty()) {
    const auto header = static_cast<std::uint32_t>(words[0]);
    const std::uint32_t word_class = header & kClassMask;
    const std::uint32_t value = header >> kTlClassBits;
    const std::size_t payload_words = word_class == kTlClassRecord ? value >> kTlTypeBits : 0;
    if (word_class == 0 || payload_words >= words.size()) return false;
    const Words payload = words.subspan(1, payload_words);
    if (word_class == kTlClassRecord && (value & kTypeMask) == kTlRecordBase) {
      if (payload.empty()) return false;
      base_ticks_ = payload[0];
    }
    const std::uint64_t ticks = base_ticks_ + (words[0] >> 32);
    if (!line_.covers(ticks)) {
      const std::optional<TickConverter::Line> line = context_.clock.line_at(ticks);
      if (!line) return false;
      line_ = *line;
    }
    const Nanos time_ns = line_.to_ns(ticks);
    const bool is_sound = word_class == kTlClassBegin ? change_stack({Kind::kBegin, time_ns, value})
                          : word_class == kTlClassEnd
                              ? change_stack({Kind::kEnd, time_ns, value})
                              : decode_record(value & kTypeMask, payload, time_ns);
    if (!is_sound) return false;
    words = words.subspan(1 + payload_words);
  }
  return true;
}

bool ThreadDecoder::decode_record(std::uint32_t type, Words payload, Nanos time_ns) {
  switch (type) {
    case kTlRecordBase:
      return true;
    case kTlRecordResync: {
      const auto record = read_record<TlResyncRecord>(payload);
      return record &&
             change_stack(StackChange::resync(time_ns, record->lowest_depth, record->depth));
    }
    case kTlRecordDrops: {
      const auto record = read_record<TlDropsRecord>(payload);
      return record && decode_drops(*record, time_ns);
    }
    case kTlRecordThreadName: {
      const auto record = read_record<TlThreadNameRecord>(payload);
      return record && rename(record->name);
    }
    case kTlRecordLabelledBegin: {
      const auto record = read_record<TlFormattedRecord>(payload);
      return record && format_text(context_, record->site, payload.subspan(1)) &&
             change_stack({.kind = Kind::kBegin,
                           .time_ns = time_ns,
                           .value = record->site,
                           .label = context_.sink.add_text(context_.text)});
    }
    case kTlRecordFilteredBegin: {
      const auto record = read_record<TlLimitRecord>(payload);
      return record && change_stack({.kind = Kind::kBegin,
                                     .time_ns = time_ns,
                                     .value = record->definition,
                                     .min_ns = record->duration_ns});
    }
    case kTlRecordLabel:
    case kTlRecordSublabel:
    case kTlRecordStack:
      return annotate(type, payload, time_ns);
    case kTlRecordFiber:
    case kTlRecordFiberEnd:
      return decode_fiber(type, payload, time_ns);
    default:
      last_record_ns_ = std::max(last_record_ns_, time_ns);
      return timed_records_.decode(type, payload, time_ns);
  }
}

bool ThreadDecoder::decode_drops(const TlDropsRecord& record, Nanos time_ns) {
  if (record.reason >= kTlDropReasons || record.count > kMaxBelievableCount) return false;
  const Nanos end_ns = context_.clock.to_ns(record.last_ticks).value_or(time_ns);
  const Nanos start_ns =
      std::min(context_.clock.to_ns(record.first_ticks).value_or(end_ns), end_ns);
  context_.told_drops[record.reason] += record.count;
  timed_records_.note_gap(start_ns);
  context_.sink.add_gap({context_.process, track_id_, gap_reason(record.reason), start_ns, end_ns,
                         static_cast<std::int64_t>(record.count)});
  return true;
}

bool ThreadDecoder::annotate(std::uint32_t type, Words payload, Nanos time_ns) {
  if (type == kTlRecordStack) {
    std::optional<std::string> text = stack_text(context_, payload);
    if (!text) return false;
    if (read_record<TlStackRecord>(payload).value_or(TlStackRecord{}).is_for_message != 0) {
      timed_records_.set_stack(std::move(*text));
      return true;
    }
    context_.text = std::move(*text);
  } else {
    const auto record = read_record<TlFormattedRecord>(payload);
    if (!record || !format_text(context_, record->site, payload.subspan(1))) return false;
    // A label has no path.
    if (!context_.path.empty()) context_.text = "(" + context_.path + ")" + context_.text;
  }
  const Kind kind = type == kTlRecordLabel      ? Kind::kLabel
                    : type == kTlRecordSublabel ? Kind::kSublabel
                                                : Kind::kCallStack;
  return change_stack({.kind = kind, .time_ns = time_ns, .text = context_.text});
}

bool ThreadDecoder::decode_fiber(std::uint32_t type, Words payload, Nanos time_ns) {
  const auto record = read_record<TlFiberRecord>(payload);
  if (!record) return false;
  if (type == kTlRecordFiberEnd) {
    fibers_.end(*record, std::max(time_ns, last_record_ns_));
    return true;
  }
  fiber_ = *record;
  return change_stack(StackChange::resync(time_ns, record->depth, record->depth));
}

bool ThreadDecoder::change_stack(StackChange change) {
  if (fiber_.fiber == 0) return stack_.apply(change);
  // Fibers are put in order by time, which must keep the order of this thread.
  last_record_ns_ = change.time_ns = std::max(change.time_ns, last_record_ns_);
  fibers_.add(fiber_, std::move(change));
  return true;
}

bool ThreadDecoder::rename(std::uint32_t name) {
  if (name == name_) return true;
  const auto text = context_.definitions.name(name, kTlDefineThreadName);
  if (!text) return false;
  name_ = name;
  track_.name = *text;
  context_.sink.update_track(track_id_, track_);
  return true;
}

void ThreadDecoder::note_damage() {
  context_.problems.add(Problem::kDamage);
  is_damaged_ = true;
  timed_records_.note_gap(last_event_ns());
  if (fiber_.fiber != 0) change_stack(StackChange::resync(last_record_ns_, 0, 0));
  fiber_ = {};
  stack_.cut_to(0);
}

void ThreadDecoder::end_damage(Nanos time_ns) {
  if (!std::exchange(is_damaged_, false)) return;
  const Nanos last_ns = last_event_ns();
  const Nanos start_ns = last_ns == -kMaxTime ? time_ns : std::min(last_ns, time_ns);
  context_.sink.add_gap({context_.process, track_id_, GapReason::kDamaged, start_ns, time_ns});
}

}  // namespace tickline::record
