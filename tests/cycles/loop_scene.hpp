#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "activity/scene.hpp"
#include "analysis/cycles/cycles.hpp"
#include "support/child_process.hpp"

namespace tickline::test {

inline Nanos ms(double count) {
  return std::llround(count * 1e6);
}

// A capture with two threads and the loop "mixer", which starts at 0 with a period of 4 ms.
class LoopScene : public Scene {
 public:
  explicit LoopScene(Nanos duration_ns = ms(1000), std::size_t block_rows = 8192);

  // A wake-up so long after the last, with the end of its work if that is given.
  void wake(Nanos after_ns, std::optional<Nanos> work_ns = std::nullopt);
  void wake_after_ms(const std::vector<double>& intervals_ms);
  void add_zone(const Site& site, Nanos start_ns, Nanos end_ns, TrackId on = {});

  // A letter for each cycle: Cold, Offline as -, unknown as ?, Warm-up, on time as ., Excused,
  // Underrun (or Ran long, or called Late) and Overrun.
  std::string verdicts();
  // These finish the capture, and run the command on it.
  RunResult run(const std::string& command, std::vector<std::string> options = {});
  nlohmann::json first_loop(std::vector<std::string> options = {});

  LoopEvent next{.is_cold = true, .value_ns = ms(4)};  // Its start is the latest wake-up.
};

}  // namespace tickline::test
