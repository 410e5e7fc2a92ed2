#include "record/remote/run_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "wire/definition.h"

namespace tickline::record {
namespace {

constexpr Nanos kMaxReadingNs = kMaxTime / 2;
constexpr std::uint64_t kMaxEvents = std::uint64_t{1} << 50;
// The decoder's tables are as long as the highest id, so an id must be earned by the definitions
// before it. This allows for those that were not ready, and for the words that are not sent.
constexpr std::uint64_t kIdsAhead = 1 << 15;
constexpr std::uint64_t kMaxUnsentBytes = 1024;

ReadingPacket read_reading(Fields& fields) {
  const std::uint64_t ticks = fields.number();
  const Nanos time_ns = fields.signed_number();
  if (time_ns < -kMaxReadingNs || time_ns > kMaxReadingNs)
    throw StreamError("its clock is out of range");
  return {ticks, time_ns};
}

}  // namespace

void RunReader::begin_part(const StreamHello& hello) {
  hello_ = hello;
  last_file_.clear();
}

void RunReader::read(const StreamPacket& packet) {
  if (has_ended_) return;
  Fields fields(packet.payload);
  switch (packet.type) {
    case kTlPacketClock:
      return read_clock(fields);
    case kTlPacketDefinition:
      return read_definition(fields);
    case kTlPacketGroup: {
      const auto state = static_cast<std::uint32_t>(fields.number(UINT32_MAX));
      const Stream& current = stream();
      return output_.batch.add(current.id, GroupPacket{state, current.latest.time_ns});
    }
    case kTlPacketBatch:
      if (take_number(fields)) read_batch(fields);
      return;
    case kTlPacketLastStat:
      if (take_number(fields)) read_last_stat(fields);
      return;
    case kTlPacketExcerpt:
      is_saved_from_ring_ = true;
      return;
    case kTlPacketEnd:
      if (take_number(fields)) read_end(fields);
      return;
    default:
      return;
  }
}

void RunReader::cut() {
  if (!stream_) return;
  output_.batch.add(stream_->id, EndPacket{.time_ns = stream_->latest.time_ns, .is_cut = true});
  stream_.reset();
}

void RunReader::note_hang_up() {
  if (stream_) output_.batch.add(stream_->id, HangUpPacket{stream_->latest.time_ns});
}

bool RunReader::take_number(Fields& fields) {
  const std::uint64_t number = fields.number(INT64_MAX);
  if (number < next_number_) return false;
  next_number_ = number + 1;
  return true;
}

void RunReader::read_clock(Fields& fields) {
  take_number(fields);
  RunClock clock{.count = fields.number(), .identity = fields.number()};
  const Nanos wall_offset_ns = fields.signed_number();
  clock.first = read_reading(fields);
  const Nanos unix_ns = saturating_add(clock.first.time_ns, wall_offset_ns);
  if (unix_ns >= 0 && unix_ns <= kMaxTime) clock.wall_offset_ns = wall_offset_ns;
  if (clock.identity == 0) throw StreamError("its clock has no identity");
  if (clock.count <= clock_.count) return;
  cut();
  clock_ = clock;
}

RunReader::Stream& RunReader::stream() {
  if (stream_) return *stream_;
  if (!hello_ || clock_.count == 0) throw StreamError("it has events before it has a clock");
  Stream& added = stream_.emplace(
      Stream{.id = output_.next_stream++, .latest = clock_.first, .believable_id = kIdsAhead});
  const StreamHello& hello = *hello_;
  const StartPacket start{
      .pid = hello.pid,
      .main_tid = static_cast<std::uint64_t>(hello.pid),
      .clock = hello.clock,
      .time_ns = clock_.first.time_ns,
      .service_bytes = hello.service.size(),
      .remote = RemoteStart{hello.host.size(), clock_.identity, clock_.wall_offset_ns},
      .starts_late = is_saved_from_ring_};
  output_.batch.add_text(added.id, start, hello.service + hello.host + hello.command_line);
  output_.batch.add(added.id, clock_.first);
  return added;
}

void RunReader::read_definition(Fields& fields) {
  Stream& current = stream();
  const auto id = static_cast<std::uint32_t>(fields.number(
      std::min<std::uint64_t>(current.believable_id, kTlMaxArenaBytes / kTlDefinitionUnitBytes)));
  TlDefinition header{};
  header.kind = static_cast<std::uint8_t>(fields.number(UINT8_MAX));
  const std::uint64_t flags = fields.number();
  header.name_was_cut = (flags & kTlNameWasCut) != 0 ? 1 : 0;
  header.place = static_cast<std::uint32_t>(fields.number(UINT32_MAX));
  header.number = static_cast<std::uint32_t>(fields.number(UINT32_MAX));
  header.traits = static_cast<std::uint16_t>(fields.number(UINT16_MAX));
  header.group = static_cast<std::uint32_t>(fields.number(UINT32_MAX));
  header.pool = static_cast<std::uint32_t>(fields.number(UINT32_MAX));
  const std::string_view name = fields.text(UINT16_MAX);
  std::string_view file = fields.text(UINT16_MAX);
  const std::string_view function = fields.text(UINT16_MAX);
  if (!file.empty()) last_file_ = file;
  if ((flags & kTlHasFileOfLast) != 0) file = last_file_;

  if (id >= current.is_defined.size()) current.is_defined.resize(id + 1);
  if (current.is_defined[id]) return;
  current.is_defined[id] = true;
  header.name_bytes = static_cast<std::uint16_t>(name.size());
  header.file_bytes = static_cast<std::uint16_t>(file.size());
  header.function_bytes = static_cast<std::uint16_t>(function.size());
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
  bytes.append(name).append(file).append(function);
  current.believable_id += (bytes.size() + kMaxUnsentBytes) / kTlDefinitionUnitBytes;
  output_.batch.add_text(current.id, DefinitionPacket{id}, bytes);
  if (header.kind == kTlDefineGroup && output_.on_group)
    output_.on_group(std::string(name), std::string(file));
}

void RunReader::add_reading(const ReadingPacket& reading) {
  Stream& current = stream();
  if (reading.ticks <= current.latest.ticks || reading.time_ns < current.latest.time_ns) return;
  output_.batch.add(current.id, current.latest = reading);
}

void RunReader::catch_up(std::uint64_t events, Nanos time_ns) {
  Stream& current = stream();
  const bool is_excused = std::exchange(excuses_gap_, false);
  const std::optional<std::uint64_t> expected = std::exchange(next_event_, events);
  if (events <= expected.value_or(0)) return;
  const auto count = static_cast<std::int64_t>(events - expected.value_or(0));
  current.pieces.note_gap();
  if (is_excused || (is_saved_from_ring_ && !expected)) return;
  if (is_saved_from_ring_) {
    return output_.batch.add_warning(
        "events_between_saves",
        fmt::format("the events of {} between two saves of its ring were not kept",
                    hello_ ? hello_->name() : ""),
        count);
  }
  if (!expected) {
    // No gap, since the rest may well be in a capture that this one is joined with.
    return output_.batch.add_warning(
        "earlier_events_elsewhere",
        fmt::format("the first events of {} are not here: they are in spool files that were "
                    "removed or not given, or with another recorder",
                    hello_ ? hello_->name() : ""),
        count);
  }
  output_.dropped_events += count;
  output_.batch.add(current.id, GapPacket{std::min(current.latest.time_ns, time_ns),
                                          std::max(current.latest.time_ns, time_ns), count});
}

void RunReader::read_batch(Fields& fields) {
  const std::uint64_t events_before = fields.number(kMaxEvents);
  const ReadingPacket from = read_reading(fields);
  const ReadingPacket to{
      from.ticks + fields.number(),
      from.time_ns + static_cast<Nanos>(fields.number(kMaxReadingNs - from.time_ns))};
  catch_up(events_before, from.time_ns);
  add_reading(from);
  add_reading(to);
  Stream& current = stream();
  current.pieces.read(fields, from.ticks, current.id, output_.batch);
  next_event_ = events_before + fields.number(kMaxEvents);
  if (const std::uint64_t lag_ns = fields.number(kMaxReadingNs); lag_ns != 0)
    output_.batch.add(current.id, SettledPacket{to.time_ns - static_cast<Nanos>(lag_ns - 1), 0});
}

void RunReader::read_last_stat(Fields& fields) {
  LastStatPacket packet{static_cast<std::uint32_t>(fields.number(UINT32_MAX)), {}};
  std::array<std::uint64_t, sizeof packet.value / 8> words{};
  for (std::uint64_t& word : words) word = fields.number();
  packet.value = std::bit_cast<TlStatValue>(words);
  output_.batch.add(stream().id, packet);
}

void RunReader::read_end(Fields& fields) {
  const std::uint64_t events = fields.number(kMaxEvents);
  const ReadingPacket last = read_reading(fields);
  EndPacket end{.time_ns = last.time_ns, .has_only_untold_drops = true};
  for (std::uint64_t& count : end.totals.dropped_events) count = fields.number();
  end.totals.first_drop_ticks = fields.number();
  end.totals.last_drop_ticks = fields.number();
  end.totals.paused_ticks = fields.number();
  end.totals.unmatched_ends = fields.number();
  end.is_cut = events > next_event_.value_or(0);
  catch_up(events, last.time_ns);
  add_reading(last);
  output_.batch.add(stream().id, end);
  stream_.reset();
  has_ended_ = true;
}

}  // namespace tickline::record
