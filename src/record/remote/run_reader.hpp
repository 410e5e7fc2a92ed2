#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "record/remote/hello.hpp"
#include "record/remote/piece_reader.hpp"

namespace tickline::record {

// Where the readers of all runs deliver.
struct RunOutput {
  Batch batch;
  std::uint32_t next_stream = 1U << 31;  // Apart from those of this machine's processes.
  std::uint64_t dropped_events = 0;
  std::function<void(const std::string& name, const std::string& identifier)> on_group;
};

// Turns the parts of one run of wire/stream.h into packets for the decoder: a stream for each of
// its clocks. It takes each numbered packet once, and shows those that it misses as a gap.
class RunReader {
 public:
  explicit RunReader(RunOutput& output) : output_(output) {}

  // Parts come in their order.
  void begin_part(const StreamHello& hello);
  // Skips a type that it does not know. Throws a StreamError.
  void read(const StreamPacket& packet);
  // A part is left out, but nothing is lost by that.
  void pass_over_part() { excuses_gap_ = true; }
  // Ends the stream, although the run has not ended. A later part starts another.
  void cut();
  void note_hang_up();

  // Every numbered packet before this one has come, or never will.
  std::uint64_t next_number() const { return next_number_; }
  bool has_ended() const { return has_ended_; }
  bool is_saved_from_ring() const { return is_saved_from_ring_; }
  bool has_stream() const { return stream_.has_value(); }
  std::uint64_t clock_identity() const { return clock_.identity; }

 private:
  struct RunClock {
    std::uint64_t count = 0;
    std::uint64_t identity = 0;
    std::optional<Nanos> wall_offset_ns;
    ReadingPacket first{};
  };

  struct Stream {
    std::uint32_t id = 0;
    ReadingPacket latest{};
    PieceReader pieces;
    std::vector<bool> is_defined;
    std::uint64_t believable_id = 0;
  };

  // Returns false for a packet that has come before.
  bool take_number(Fields& fields);
  void read_clock(Fields& fields);
  void read_definition(Fields& fields);
  void read_batch(Fields& fields);
  void read_last_stat(Fields& fields);
  void read_end(Fields& fields);

  // Starts it if need be.
  Stream& stream();
  void add_reading(const ReadingPacket& reading);
  // Accounts for the events before this count, which all came before this time.
  void catch_up(std::uint64_t events, Nanos time_ns);

  RunOutput& output_;
  std::optional<StreamHello> hello_;
  std::string last_file_;
  RunClock clock_;
  std::optional<Stream> stream_;
  std::uint64_t next_number_ = 0;
  std::optional<std::uint64_t> next_event_;
  bool excuses_gap_ = false;
  bool has_ended_ = false;
  bool is_saved_from_ring_ = false;
};

}  // namespace tickline::record
