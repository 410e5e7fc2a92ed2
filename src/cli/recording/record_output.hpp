#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "record/rotation/rotating_sink.hpp"
#include "store/writer.hpp"

namespace tickline::cli {

struct Rotation {
  std::optional<std::int64_t> size_bytes;
  std::optional<Nanos> period_ns;

  bool is_on() const { return size_bytes || period_ns; }
};

// game.0001.tickline for game.tickline: past `last_number`, which it updates, and past every such
// file that is there.
std::string next_numbered_path(const std::string& path, std::int64_t& last_number);

// The capture of a recording. If it rotates, the newest part has the output's name, and each
// earlier one a number: game.0001.tickline, game.0002.tickline, game.tickline.
class RecordOutput {
 public:
  RecordOutput(std::string path, bool replace, Rotation rotation);
  RecordOutput(const RecordOutput&) = delete;
  RecordOutput& operator=(const RecordOutput&) = delete;

  Sink& sink();
  void finish() { writer_->finish(); }
  const std::vector<std::string>& earlier_parts() const { return earlier_parts_; }
  // The events that are missing from them.
  std::int64_t earlier_dropped_events() const { return earlier_dropped_events_; }

 private:
  using SteadyClock = std::chrono::steady_clock;

  bool is_due() const;
  Sink& next_part();

  std::string path_;
  Rotation rotation_;
  std::unique_ptr<store::Writer> writer_;
  std::optional<record::RotatingSink> rotating_;
  SteadyClock::time_point part_start_ = SteadyClock::now();
  std::int64_t last_number_ = 0;
  std::vector<std::string> earlier_parts_;
  std::int64_t earlier_dropped_events_ = 0;
};

}  // namespace tickline::cli
