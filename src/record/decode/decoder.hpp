#pragma once

#include <map>

#include "record/clocks/clock_network.hpp"
#include "record/decode/holding_sink.hpp"
#include "record/decode/thread_decoder.hpp"
#include "record/kernel/kernel_decoder.hpp"

namespace tickline::record {

// Feeds a sink from the packets of any number of processes.
class Decoder {
 public:
  // For a recording, whose main clock is this machine's.
  explicit Decoder(Sink& sink, KernelDecoder* kernel = nullptr);
  // For remote streams alone, in a capture that has other sources too.
  Decoder(Sink& sink, ClockNetwork& clocks) : sink_(sink), network_(clocks) {}

  // Before the first batch.
  void filter_functions(FunctionFilter filter) { function_filter_ = std::move(filter); }
  void decode(const Batch& batch);
  // Before each commit, and at the end.
  void settle_clocks() { network_.settle(); }
  // See HoldingSink::poll().
  void tell_open();

 private:
  struct Stream {
    Stream(Sink& sink, const TickConverter& local_clock, Problems& problems, ModuleCache& modules,
           ProcessId process, const StartPacket& start)
        : context{sink,          start.remote ? own_clock : local_clock,
                  problems,      modules,
                  process,       start.pid,
                  start.main_tid} {}

    TickConverter own_clock;
    KernelDecoder* kernel = nullptr;
    ProcessContext context;
    ProcessRecords records{context};
    std::map<std::uint64_t, ThreadDecoder> threads;
    std::map<std::uint32_t, bool> groups_on;  // By definition.
    Nanos last_event_ns = -kMaxTime;          // Of the threads that have ended.
  };

  void start(std::uint32_t stream_id, const StartPacket& packet, std::string_view text);
  void add_probe(const ClockProbe& probe);
  ThreadDecoder& add_thread(Stream& stream, const TlChunkOrigin& origin, Nanos first_ns);
  void decode_piece(Stream& stream, const PiecePacket& piece, std::span<const std::uint64_t> words);
  void switch_group(Stream& stream, const GroupPacket& packet);
  static void note_last_stat(Stream& stream, const LastStatPacket& packet);
  void end(Stream& stream, const EndPacket& packet);

  Sink& sink_;
  HoldingSink* holding_ = dynamic_cast<HoldingSink*>(&sink_);
  KernelDecoder* kernel_ = nullptr;
  std::optional<ClockNetwork> own_network_;
  ClockNetwork& network_;
  std::array<TickConverter, kTlClockKinds> clocks_;
  bool uses_counter_ = false;
  FunctionFilter function_filter_;
  Problems problems_;
  std::shared_ptr<std::uint64_t> stand_ins_left_;  // That of the first process.
  ModuleCache own_modules_;                        // Unless the kernel's decoder has them.
  ModuleCache remote_modules_{ModuleCache::Files::kElsewhere};
  ThreadDecoder::Steps steps_{};
  std::map<std::uint32_t, Stream> streams_;
  std::map<std::string, Group> groups_;
};

}  // namespace tickline::record
