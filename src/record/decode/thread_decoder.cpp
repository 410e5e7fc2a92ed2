#include "record/decode/thread_decoder.hpp"

#include <algorithm>
#include <utility>

#include "record/decode/stack_text.hpp"

namespace tickline::record {
namespace {

constexpr std::uint32_t kClassMask = (1U << kTlClassBits) - 1;
constexpr std::uint32_t kTypeMask = (1U << kTlTypeBits) - 1;

std::string default_name(const ProcessContext& context, const TlChunkOrigin& origin) {
  return origin.tid == context.main_tid ? "main" : "";
}

}  // namespace

ThreadDecoder::ThreadDecoder(ProcessRecords& process, Steps& steps, const TlChunkOrigin& origin,
                             std::optional<TrackId> track)
    : context_(process.context),
      steps_(steps),
      track_{.process = context_.process,
             .tid = std::to_string(origin.tid),
             .name = default_name(context_, origin)},
      track_id_(track ? *track : context_.sink.add_track(track_)),
      timed_records_(process, track_id_, track_.tid),
      zones_(context_, process.series, track_id_),
      next_sequence_(origin.sequence) {
  if (track) context_.sink.update_track(track_id_, track_);
}

void ThreadDecoder::decode(const PiecePacket& piece, Words words) {
  const bool is_sound = !piece.is_damaged && (!piece.starts_chunk || start_chunk(piece.origin)) &&
                        (is_damaged_ || decode_words(words));
  if (!is_sound) note_damage();
  flush_steps();
}

void ThreadDecoder::close(Nanos time_ns) {
  const Nanos end_ns = std::max(time_ns, last_event_ns());
  if (end_ns != -kMaxTime) end_damage(end_ns);
  timed_records_.close(end_ns);
  zones_.release();
  context_.sink.close_track(track_id_, end_ns);
}

bool ThreadDecoder::start_chunk(const TlChunkOrigin& origin) {
  const std::optional<Nanos> time_ns = context_.clock.to_ns(origin.base_ticks);
  if (!time_ns) return false;
  if (origin.sequence != next_sequence_ && origin.sequence + 1 != next_sequence_) note_damage();
  next_sequence_ = origin.sequence + 1;
  end_damage(*time_ns);
  base_ticks_ = origin.base_ticks;
  if (last_record_ns_ == -kMaxTime) last_record_ns_ = *time_ns;
  return rename(origin.thread_name) && resync(origin.depth, origin.depth, *time_ns);
}

// The loop that nearly every word goes through. It stops at the first that needs more thought, and
// returns how many it took.
std::size_t ThreadDecoder::decode_plain_zones(Words words) {
  const TickConverter::Line line = line_;
  const std::span<const SiteId> sites = context_.definitions.known_sites();
  const std::uint64_t base_ticks = base_ticks_;
  const std::size_t most = std::min(words.size(), steps_.size() - step_count_);
  ZoneEvent* const steps = steps_.data() + step_count_;
  std::uint32_t depth = depth_;
  const std::uint32_t watched_level = zones_.watched_level();
  Nanos time_ns = last_step_ns_;

  std::size_t count = 0;
  for (; count < most; ++count) {
    const auto header = static_cast<std::uint32_t>(words[count]);
    const std::uint64_t ticks = base_ticks + (words[count] >> 32);
    // Begins and ends alternate at random, so nothing here branches on which it is.
    const std::uint32_t begins = (header & kClassMask) == kTlClassBegin;
    const std::uint32_t id = header >> kTlClassBits & -begins;
    if (id >= sites.size() || !line.covers(ticks)) break;
    const std::uint32_t ends =
        (header == (depth << kTlClassBits | kTlClassEnd)) & (depth != watched_level);
    const SiteId site{raw(sites[id]) | (raw(ZoneEvent::kEnd) & -ends)};
    if (site == kUnknownSite) break;
    time_ns = std::max(time_ns, line.to_ns(ticks));
    steps[count] = {time_ns, site, kNoText};
    depth += 2 * begins - 1;
  }
  step_count_ += count;
  depth_ = depth;
  last_step_ns_ = time_ns;
  return count;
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
    const bool is_sound = word_class == kTlClassBegin ? begin_zone(value, kNoText, time_ns)
                          : word_class == kTlClassEnd
                              ? end_zone(value, time_ns)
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
      return record && resync(record->lowest_depth, record->depth, time_ns);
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
             begin_zone(record->site, context_.sink.add_text(context_.text), time_ns);
    }
    case kTlRecordFilteredBegin: {
      const auto record = read_record<TlLimitRecord>(payload);
      return record && begin_zone(record->definition, kNoText, time_ns, record->duration_ns);
    }
    case kTlRecordLabel:
    case kTlRecordSublabel:
    case kTlRecordStack:
      return annotate(type, payload);
    default:
      last_record_ns_ = time_ns;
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

bool ThreadDecoder::annotate(std::uint32_t type, Words payload) {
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
  if (depth_ == 0) {
    context_.skip(Problem::kNoZone);
    return true;
  }
  flush_steps();
  if (type == kTlRecordLabel) zones_.set_label(depth_, context_.text);
  if (type == kTlRecordSublabel) zones_.add_sublabel(depth_, context_.text);
  if (type == kTlRecordStack) zones_.add_attribute(depth_, "stack", context_.text);
  return true;
}

bool ThreadDecoder::begin_zone(std::uint32_t site, TextId label, Nanos time_ns, Nanos min_ns) {
  const std::optional<SiteId> site_id = context_.definitions.site(site);
  if (!site_id) return false;
  const ZoneEvent step = ZoneEvent::begin(time_ns, *site_id, label);
  ++depth_;
  if (min_ns > 0 || context_.definitions.is_watched(site)) {
    flush_steps();
    zones_.begin_watched(in_order(step), depth_, site, min_ns);
  } else {
    add_step(step);
  }
  return true;
}

bool ThreadDecoder::end_zone(std::uint32_t level, Nanos time_ns) {
  // A level has only 30 bits, which a program that never ends its zones can outgrow.
  const std::uint32_t jumped_over = (depth_ - level) << kTlClassBits >> kTlClassBits;
  if (jumped_over >= depth_) return false;
  cut_to(depth_ - jumped_over);
  pop_zone(ZoneEvent::end(time_ns));
  return true;
}

bool ThreadDecoder::resync(std::uint32_t lowest_depth, std::uint32_t depth, Nanos time_ns) {
  if (lowest_depth > depth || depth - std::min(lowest_depth, depth_) > kMaxZoneDepth) return false;
  cut_to(lowest_depth);
  for (; depth_ < depth; ++depth_) add_step(ZoneEvent::begin(time_ns, kUnknownSite));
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
  cut_to(0);
}

void ThreadDecoder::end_damage(Nanos time_ns) {
  if (!std::exchange(is_damaged_, false)) return;
  const Nanos last_ns = last_event_ns();
  const Nanos start_ns = last_ns == -kMaxTime ? time_ns : std::min(last_ns, time_ns);
  context_.sink.add_gap({context_.process, track_id_, GapReason::kDamaged, start_ns, time_ns});
}

// The zones were last seen at the last step.
void ThreadDecoder::cut_to(std::uint32_t depth) {
  while (depth_ > depth) pop_zone(ZoneEvent::cut(last_step_ns_));
}

void ThreadDecoder::pop_zone(ZoneEvent step) {
  if (depth_-- != zones_.watched_level()) return add_step(step);
  flush_steps();
  zones_.end_watched(in_order(step));
}

ZoneEvent ThreadDecoder::in_order(ZoneEvent step) {
  last_step_ns_ = step.time_ns = std::max(step.time_ns, last_step_ns_);
  return step;
}

void ThreadDecoder::add_step(ZoneEvent step) {
  if (step_count_ == steps_.size()) flush_steps();
  steps_[step_count_++] = in_order(step);
}

void ThreadDecoder::flush_steps() {
  const std::size_t count = std::exchange(step_count_, 0);
  if (count != 0) zones_.add_steps(std::span(steps_).first(count));
}

}  // namespace tickline::record
