#include "record/decode/decoder.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <utility>

#include "context/machine_clock.h"

namespace tickline::record {
namespace {

// A gap takes several words to tell, and a real stack is rarely a hundred zones deep.
constexpr std::uint64_t kStandInsPerWord = 32;

Process describe_process(std::int64_t pid, std::string_view service,
                         std::string_view command_line) {
  while (command_line.ends_with('\0')) command_line.remove_suffix(1);
  Process process{.pid = std::to_string(pid),
                  .name = std::string(service.empty() ? program_name(command_line) : service),
                  .command = std::string(command_line)};
  std::replace(process.command.begin(), process.command.end(), '\0', ' ');
  return process;
}

ClockSource this_machine() {
  utsname names{};
  uname(&names);
  const std::chrono::nanoseconds unix_time = std::chrono::system_clock::now().time_since_epoch();
  return {tl_machine_clock_identity(), names.nodename, unix_time.count() - monotonic_ns()};
}

// Adds the gaps that no record told. Returns whether any events were dropped unseen.
bool add_untold_gaps(ProcessContext& context, const TlTotals& totals, Nanos end_ns) {
  const auto time_of = [&](std::uint64_t ticks, Nanos latest_ns) {
    return std::min(context.clock.to_ns(ticks).value_or(latest_ns), latest_ns);
  };
  if (totals.paused_ticks != 0) {
    context.sink.add_gap({context.process, std::nullopt, GapReason::kPaused,
                          time_of(totals.paused_ticks, end_ns), end_ns});
  }
  bool dropped_any = false;
  for (std::size_t reason = 0; reason < kTlDropReasons; ++reason) {
    if (totals.dropped_events[reason] <= context.told_drops[reason]) continue;
    const Nanos last_ns = time_of(totals.last_drop_ticks, end_ns);
    const std::uint64_t count = totals.dropped_events[reason] - context.told_drops[reason];
    context.sink.add_gap({context.process, std::nullopt, gap_reason(reason),
                          time_of(totals.first_drop_ticks, last_ns), last_ns,
                          static_cast<std::int64_t>(count)});
    dropped_any = true;
  }
  return dropped_any;
}

void settle(ProcessRecords& records, const SettledPacket& packet) {
  const std::optional<Nanos> bound_ns =
      packet.ticks == 0 ? packet.time_ns : records.context.clock.to_ns(packet.ticks);
  if (bound_ns) records.cross_thread.settle(std::min(*bound_ns, packet.time_ns));
}

bool is_believable(const TlTotals& totals) {
  return std::max({totals.dropped_events[kTlDropOverflow], totals.dropped_events[kTlDropSignal],
                   totals.unmatched_ends}) <= kMaxBelievableCount;
}

}  // namespace

Decoder::Decoder(Sink& sink, KernelDecoder* kernel)
    : sink_(sink), kernel_(kernel), network_(own_network_.emplace(sink)) {
  network_.clock_for(this_machine());
}

void Decoder::decode(const Batch& batch) {
  batch.for_each([&](const Batch::View& packet) {
    const std::uint32_t stream_id = packet.header.stream;
    switch (packet.header.type) {
      case PacketType::kClock: {
        const auto [ticks, time_ns] = packet.as<ClockPacket>();
        clocks_[kTlClockCounter].add_reading(ticks, time_ns);
        clocks_[kTlClockMonotonic].add_reading(time_ns, time_ns);
        if (uses_counter_) sink_.set_counter_rate(clocks_[kTlClockCounter].ticks_per_second());
        break;
      }
      case PacketType::kStart:
        start(stream_id, packet.as<StartPacket>(), packet.text());
        break;
      case PacketType::kDefinition:
        streams_.at(stream_id).context.definitions.add(packet.as<DefinitionPacket>().id,
                                                       packet.text());
        break;
      case PacketType::kPiece:
        decode_piece(streams_.at(stream_id), packet.as<PiecePacket>(), packet.words());
        break;
      case PacketType::kGroup:
        switch_group(streams_.at(stream_id), packet.as<GroupPacket>());
        break;
      case PacketType::kSettled:
        settle(streams_.at(stream_id).records, packet.as<SettledPacket>());
        break;
      case PacketType::kLastStat:
        note_last_stat(streams_.at(stream_id), packet.as<LastStatPacket>());
        break;
      case PacketType::kEnd:
        end(streams_.at(stream_id), packet.as<EndPacket>());
        streams_.erase(stream_id);
        break;
      case PacketType::kWarning: {
        const auto [code_bytes, count] = packet.as<WarningPacket>();
        sink_.add_warning({std::string(packet.text().substr(0, code_bytes)),
                           std::string(packet.text().substr(code_bytes)), count});
        break;
      }
      case PacketType::kReading: {
        const auto [ticks, time_ns] = packet.as<ReadingPacket>();
        streams_.at(stream_id).own_clock.add_reading(ticks, time_ns);
        break;
      }
      case PacketType::kGap: {
        const auto [start_ns, end_ns, events] = packet.as<GapPacket>();
        sink_.add_gap({streams_.at(stream_id).context.process, std::nullopt,
                       GapReason::kNotReceived, start_ns, end_ns, events});
        break;
      }
      case PacketType::kHangUp:
        if (holding_ != nullptr) {
          holding_->end_process(streams_.at(stream_id).context.process,
                                packet.as<HangUpPacket>().time_ns, HoldingSink::End::kHungUp);
        }
        break;
      case PacketType::kProbe:
        add_probe(packet.as<ProbePacket>().probe);
        break;
    }
  });
  problems_.flush(sink_);
}

void Decoder::start(std::uint32_t stream_id, const StartPacket& packet, std::string_view text) {
  const std::string host(
      text.substr(packet.service_bytes, packet.remote ? packet.remote->host_bytes : 0));
  Process description = describe_process(packet.pid, text.substr(0, packet.service_bytes),
                                         text.substr(packet.service_bytes + host.size()));
  KernelDecoder* const kernel = packet.remote ? nullptr : kernel_;
  ModuleCache* modules = kernel != nullptr ? &kernel->modules() : &own_modules_;
  if (packet.remote) {
    description.pid += "@" + host;
    description.clock =
        network_.clock_for({packet.remote->clock_identity, host, packet.remote->wall_offset_ns});
    modules = &remote_modules_;
  } else {
    uses_counter_ = uses_counter_ || packet.clock == kTlClockCounter;
  }
  const ProcessId process = kernel != nullptr
                                ? kernel->add_process(packet.pid, packet.time_ns, description)
                                : sink_.add_process(description);
  Stream& stream = streams_
                       .try_emplace(stream_id, sink_, clocks_.at(packet.clock), problems_, *modules,
                                    process, packet)
                       .first->second;
  stream.kernel = kernel;
  if (!stand_ins_left_) stand_ins_left_ = stream.context.stand_ins_left;
  stream.context.stand_ins_left = stand_ins_left_;
  stream.context.starts_late = packet.starts_late;
  if (!packet.remote) stream.context.definitions.filter_functions(function_filter_);
  stream.context.on_clock_probe = [this](const ClockProbe& probe) { network_.add_probe(probe); };
}

void Decoder::add_probe(const ClockProbe& probe) {
  network_.clock_for(this_machine());  // It is a new one after a suspend.
  network_.add_probe(probe);
}

ThreadDecoder& Decoder::add_thread(Stream& stream, const TlChunkOrigin& origin, Nanos first_ns) {
  const TaskTable::Pointer task =
      stream.kernel == nullptr
          ? nullptr
          : stream.kernel->find_thread({stream.context.pid, stream.context.main_tid, origin.tid},
                                       first_ns);
  const std::optional<TrackId> track =
      task ? KernelDecoder::sampled_track(*task, stream.context.process) : std::nullopt;
  ThreadDecoder& thread =
      stream.threads.try_emplace(origin.thread, stream.records, steps_, origin, track)
          .first->second;
  if (task) stream.kernel->open_track(task, stream.context.process, thread.track(), first_ns);
  return thread;
}

void Decoder::decode_piece(Stream& stream, const PiecePacket& piece,
                           std::span<const std::uint64_t> words) {
  const auto known = stream.threads.find(piece.origin.thread);
  ThreadDecoder* thread = known == stream.threads.end() ? nullptr : &known->second;
  if (thread == nullptr) {
    // A header of garbage names no real thread, and earns no track.
    const std::optional<Nanos> first_ns = stream.context.clock.to_ns(piece.origin.base_ticks);
    if (piece.is_damaged || !piece.starts_chunk || !first_ns)
      return problems_.add(Problem::kDamage);
    thread = &add_thread(stream, piece.origin, *first_ns);
  }
  *stand_ins_left_ += kStandInsPerWord * (kTlChunkHeaderWords + words.size());
  thread->decode(piece, words);
  if (stream.kernel != nullptr) stream.kernel->note_event(thread->track(), thread->last_event_ns());
  if (piece.ends_thread) {
    thread->close();
    if (stream.kernel != nullptr)
      stream.kernel->close_track(thread->track(), thread->last_event_ns());
    stream.last_event_ns = std::max(stream.last_event_ns, thread->last_event_ns());
    stream.threads.erase(piece.origin.thread);
  }
}

void Decoder::switch_group(Stream& stream, const GroupPacket& packet) {
  const std::uint32_t id = packet.state >> kTlGroupBits;
  const std::optional<Definition> definition = stream.context.definitions.get(id, kTlDefineGroup);
  if (!definition) return problems_.add(Problem::kDamage);
  const Group first{std::string(definition->name), std::string(definition->file),
                    std::string(definition->function),
                    static_cast<std::int32_t>(definition->number),
                    definition->traits == TL_MODE_VERBOSE};
  Group& group = groups_.try_emplace(first.name, first).first->second;
  group.is_enabled = (packet.state & kTlGroupIsOn) != 0;
  group.was_ever_off = group.was_ever_off || (packet.state & kTlGroupWasOff) != 0;
  sink_.set_group(group);

  bool& was_on = stream.groups_on.try_emplace(id, group.is_enabled).first->second;
  if (std::exchange(was_on, group.is_enabled) == group.is_enabled || stream.threads.empty()) return;
  const std::string text =
      group.name + (group.is_enabled ? " was switched on" : " was switched off");
  sink_.add_message({stream.threads.begin()->second.track(), packet.time_ns, Severity::kInfo, true,
                     "groups", text},
                    {});
}

void Decoder::note_last_stat(Stream& stream, const LastStatPacket& packet) {
  const std::optional<Definition> stat = stream.context.definitions.get(packet.stat, kTlDefineStat);
  if (!stat) return;
  const bool is_kept = stat->number == TL_KIND_ACCUMULATOR || stat->number == TL_KIND_MEMORY;
  const auto group = stream.groups_on.find(stat->group);
  if (is_kept && group != stream.groups_on.end() && !group->second) return;
  stream.records.series.note_last_value(packet.stat, packet.value);
}

void Decoder::end(Stream& stream, const EndPacket& packet) {
  // An open zone lasted as long as its process, unless its end may be among the missing events.
  bool ends_may_be_missing = true;
  if (packet.is_damaged || !is_believable(packet.totals)) {
    problems_.add(Problem::kDamage);
  } else {
    problems_.add(Problem::kUnmatchedEnd, static_cast<std::int64_t>(packet.totals.unmatched_ends));
    if (packet.has_only_untold_drops) stream.context.told_drops = {};
    ends_may_be_missing = add_untold_gaps(stream.context, packet.totals, packet.time_ns) ||
                          packet.totals.paused_ticks != 0 || packet.is_cut;
  }
  bool was_busy_at_the_end = false;
  for (auto& [serial, thread] : stream.threads) {
    was_busy_at_the_end = was_busy_at_the_end || thread.has_open_zones();
    thread.close(ends_may_be_missing ? -kMaxTime : packet.time_ns);
    stream.last_event_ns = std::max(stream.last_event_ns, thread.last_event_ns());
  }
  const Nanos last_ns = stream.last_event_ns == -kMaxTime ? packet.time_ns : stream.last_event_ns;
  if (stream.kernel != nullptr) {
    // The states of a hang are as long as its zone.
    const Nanos states_end_ns =
        was_busy_at_the_end && !ends_may_be_missing ? packet.time_ns : last_ns;
    for (const auto& [serial, thread] : stream.threads)
      stream.kernel->close_track(thread.track(), states_end_ns);
  }
  stream.records.cross_thread.finish(last_ns);
  stream.records.series.finish(last_ns);
  if (holding_ == nullptr) return;
  holding_->end_process(stream.context.process, packet.time_ns,
                        packet.is_cut || packet.is_detached ? HoldingSink::End::kCut
                        : was_busy_at_the_end               ? HoldingSink::End::kInZone
                                                            : HoldingSink::End::kBetweenZones);
}

void Decoder::tell_open() {
  settle_clocks();
  for (auto& [id, stream] : streams_) {
    stream.records.cross_thread.tell_open();
    for (const auto& [serial, thread] : stream.threads) {
      thread.tell_open();
      // The states of a thread that hangs go on after its last event.
      if (stream.kernel != nullptr) stream.kernel->note_event(thread.track(), monotonic_ns());
    }
  }
  if (kernel_ != nullptr) kernel_->flush();
}

}  // namespace tickline::record
