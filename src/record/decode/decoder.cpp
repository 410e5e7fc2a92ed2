#include "record/decode/decoder.hpp"

#include <algorithm>

namespace tickline::record {
namespace {

Process describe_process(std::int64_t pid, std::string_view command_line) {
  while (command_line.ends_with('\0')) command_line.remove_suffix(1);
  const std::string_view program = command_line.substr(0, command_line.find('\0'));
  Process process{.pid = std::to_string(pid),
                  .name = std::string(program.substr(program.rfind('/') + 1)),
                  .command = std::string(command_line)};
  std::replace(process.command.begin(), process.command.end(), '\0', ' ');
  return process;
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

bool is_believable(const TlTotals& totals) {
  return std::max({totals.dropped_events[kTlDropOverflow], totals.dropped_events[kTlDropSignal],
                   totals.unmatched_ends}) <= kMaxBelievableCount;
}

}  // namespace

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
      case PacketType::kEnd:
        end(streams_.at(stream_id), packet.as<EndPacket>());
        streams_.erase(stream_id);
        break;
      case PacketType::kWarning: {
        const std::size_t code_bytes = packet.as<WarningPacket>().code_bytes;
        sink_.add_warning({std::string(packet.text().substr(0, code_bytes)),
                           std::string(packet.text().substr(code_bytes)), 1});
        break;
      }
    }
  });
  problems_.flush(sink_);
}

void Decoder::start(std::uint32_t stream_id, const StartPacket& packet,
                    std::string_view command_line) {
  uses_counter_ = uses_counter_ || packet.clock == kTlClockCounter;
  const ProcessId process = sink_.add_process(describe_process(packet.pid, command_line));
  streams_.try_emplace(stream_id, sink_, clocks_.at(packet.clock), problems_, process,
                       packet.main_tid);
}

void Decoder::decode_piece(Stream& stream, const PiecePacket& piece,
                           std::span<const std::uint64_t> words) {
  auto thread = stream.threads.find(piece.origin.thread);
  if (thread == stream.threads.end()) {
    // A header of garbage names no real thread, and earns no track.
    if (piece.is_damaged || !piece.starts_chunk ||
        !stream.context.clock.to_ns(piece.origin.base_ticks)) {
      problems_.add(Problem::kDamage);
      return;
    }
    thread =
        stream.threads.try_emplace(piece.origin.thread, stream.context, steps_, piece.origin).first;
  }
  thread->second.decode(piece, words);
  if (piece.ends_thread) {
    thread->second.close();
    stream.threads.erase(thread);
  }
}

void Decoder::end(Stream& stream, const EndPacket& packet) {
  // An open zone lasted as long as its process, unless its end may be among the missing events.
  bool ends_may_be_missing = true;
  if (packet.is_damaged || !is_believable(packet.totals)) {
    problems_.add(Problem::kDamage);
  } else {
    problems_.add(Problem::kUnmatchedEnd, static_cast<std::int64_t>(packet.totals.unmatched_ends));
    ends_may_be_missing = add_untold_gaps(stream.context, packet.totals, packet.time_ns) ||
                          packet.totals.paused_ticks != 0;
  }
  for (auto& [serial, thread] : stream.threads) {
    thread.close(ends_may_be_missing ? -kMaxTime : packet.time_ns);
  }
}

}  // namespace tickline::record
