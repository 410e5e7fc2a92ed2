#pragma once

#include <cstdint>
#include <functional>
#include <random>

namespace tickline::test {

// Draws a property test's input.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  // Both ends are included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution<std::int64_t>(low, high)(engine_);
  }
  bool one_in(std::int64_t chances) { return between(1, chances) == 1; }

 private:
  std::mt19937_64 engine_;
};

// Runs a property of GoogleTest assertions on inputs of a size that grows from 0 to 100. RapidCheck
// draws the seeds and shrinks a failing size. Every run is the same unless TICKLINE_TEST_SEED is
// set.
void check_property(int cases, const std::function<void(Dice& dice, int size)>& property);

}  // namespace tickline::test
