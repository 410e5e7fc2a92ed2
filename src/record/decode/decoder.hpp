#pragma once

#include <map>

#include "record/decode/thread_decoder.hpp"
#include "record/kernel/kernel_decoder.hpp"

namespace tickline::record {

// Feeds a sink from the packets of the processes of one machine.
class Decoder {
 public:
  explicit Decoder(Sink& sink, KernelDecoder* kernel = nullptr) : sink_(sink), kernel_(kernel) {}

  void decode(const Batch& batch);

 private:
  struct Stream {
    Stream(Sink& sink, const TickConverter& clock, Problems& problems, ModuleCache& modules,
           ProcessId process, const StartPacket& start)
        : context{sink, clock, problems, modules, process, start.pid, start.main_tid} {}

    ProcessContext context;
    ProcessRecords records{context};
    std::map<std::uint64_t, ThreadDecoder> threads;
    std::map<std::uint32_t, bool> groups_on;  // By definition.
    Nanos last_event_ns = -kMaxTime;          // Of the threads that have ended.
  };

  void start(std::uint32_t stream_id, const StartPacket& packet, std::string_view command_line);
  ThreadDecoder& add_thread(Stream& stream, const TlChunkOrigin& origin, Nanos first_ns);
  void decode_piece(Stream& stream, const PiecePacket& piece, std::span<const std::uint64_t> words);
  void switch_group(Stream& stream, const GroupPacket& packet);
  static void note_last_stat(Stream& stream, const LastStatPacket& packet);
  void end(Stream& stream, const EndPacket& packet);

  Sink& sink_;
  KernelDecoder* kernel_;
  std::array<TickConverter, kTlClockKinds> clocks_;
  bool uses_counter_ = false;
  Problems problems_;
  ModuleCache own_modules_;  // Unless the kernel's decoder has them.
  ThreadDecoder::Steps steps_{};
  std::map<std::uint32_t, Stream> streams_;
  std::map<std::string, Group> groups_;
};

}  // namespace tickline::record
