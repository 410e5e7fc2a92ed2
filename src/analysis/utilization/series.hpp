#pragma once

// Utilization over time, held as the share that is lost. All sums are integers, so a window of a
// nanosecond is as exact after ten hours as at the start.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/time.hpp"

namespace tickline::analysis {

// The share of the processors that is lost, in parts of kFullLevel.
using Level = std::uint32_t;
// Every count up to 16 divides it, and so do the usual larger ones. Others are off by under 4e-10.
inline constexpr Level kFullLevel = 720'720U * 4096U;

// A level summed over nanoseconds.
using Loss = __int128_t;

inline Loss loss_of(Level level, Nanos duration_ns) {
  return static_cast<Loss>(static_cast<std::int64_t>(level)) * duration_ns;
}

// Several times as fast as a cast, which calls the library.
inline double to_real(Loss loss) {
  return static_cast<double>(static_cast<std::int64_t>(loss >> 32)) * 0x1p32 +
         static_cast<std::uint32_t>(loss);
}

inline double utilization_of(Loss loss, Nanos duration_ns) {
  const Loss whole = loss_of(kFullLevel, duration_ns);
  return to_real(whole - loss) / to_real(whole);
}

// A step function of some length. It takes 14 bytes a step.
class Series {
 public:
  class Builder;
  class Cursor;

  Nanos start_ns() const { return times_ns_.front(); }
  Nanos end_ns() const { return times_ns_.back(); }
  Nanos length_ns() const { return end_ns() - start_ns(); }
  // A window that is longer than the series is cut to it.
  Nanos fitted(Nanos window_ns) const { return std::min(window_ns, length_ns()); }
  Loss total_loss() const { return total_loss_; }
  std::size_t step_count() const { return times_ns_.size() - 1; }

  // The longest of the steps of the highest level.
  struct Peak {
    Level level = 0;
    Nanos start_ns = 0;
    Nanos duration_ns = 0;
  };
  const Peak& peak() const { return peak_; }

 private:
  static constexpr std::size_t kStepsPerCheckpoint = 16;
  struct Checkpoint {
    Loss loss_before;
    Nanos time_ns;
  };

  Series() = default;

  // Each ends with a marker at the series' end.
  std::vector<Nanos> times_ns_;
  std::vector<Level> levels_;
  std::vector<Checkpoint> checkpoints_;
  Loss total_loss_ = 0;
  Peak peak_;
};

class Series::Builder {
 public:
  Builder(Nanos start_ns, std::size_t expected_steps);

  // Times never fall. Of several levels at one time, the last one counts.
  void set(Nanos time_ns, Level level);
  // The end is after the start, and not before any time that was set.
  Series finish(Nanos end_ns) &&;

 private:
  Series series_;
};

// Moves forward through the steps, at a cost that is logarithmic in the distance.
class Series::Cursor {
 public:
  explicit Cursor(const Series& series) : series_(&series) {}

  Nanos time_ns() const { return series_->times_ns_[step_]; }
  Level level() const { return series_->levels_[step_]; }
  Loss loss_before() const { return loss_before_; }
  bool is_at_end() const { return step_ == series_->step_count(); }
  // These two need a cursor that is not at the end.
  Nanos next_time_ns() const { return series_->times_ns_[step_ + 1]; }
  void next() {
    loss_before_ += loss_of(level(), next_time_ns() - time_ns());
    ++step_;
  }

  // Goes to the step that holds the time, and gives the loss from the series' start to that time.
  Loss seek(Nanos to_ns) {
    skip_checkpoints([&](const Checkpoint& point) { return point.time_ns <= to_ns; });
    while (!is_at_end() && next_time_ns() <= to_ns) next();
    return loss_before_ + loss_of(level(), to_ns - time_ns());
  }

  // Goes to the last step before which less than this is lost.
  void seek_below(Loss limit) {
    skip_checkpoints([&](const Checkpoint& point) { return point.loss_before < limit; });
    while (!is_at_end() && loss_before_ + loss_of(level(), next_time_ns() - time_ns()) < limit) {
      next();
    }
  }

 private:
  template <typename IsPassed>
  void skip_checkpoints(IsPassed is_passed) {
    const std::vector<Checkpoint>& points = series_->checkpoints_;
    std::size_t passed = step_ / kStepsPerCheckpoint + 1;
    if (passed >= points.size() || !is_passed(points[passed])) return;
    std::size_t stride = 1;
    for (; passed + stride < points.size() && is_passed(points[passed + stride]); stride *= 2) {
      passed += stride;
    }
    for (stride /= 2; stride > 0; stride /= 2) {
      if (passed + stride < points.size() && is_passed(points[passed + stride])) passed += stride;
    }
    step_ = passed * kStepsPerCheckpoint;
    loss_before_ = points[passed].loss_before;
  }

  const Series* series_;
  std::size_t step_ = 0;
  Loss loss_before_ = 0;
};

// A window's loss is linear in its start between the moments at which an edge meets a step.
struct Piece {
  Nanos first_ns;
  Nanos last_ns;
  Loss first_loss;
  Loss last_loss;
};

// Visits in order the pieces of the windows that start from first_ns to last_ns, but may skip any
// that stays below `floor`, which the visitor may raise. It stops once no window can reach that.
//
// No later window reaches the floor until its right edge has gathered what this one lacks, even if
// its left edge gives nothing up. So the scan leaps there.
template <typename Visit>
void for_each_piece(const Series& series, Nanos window_ns, Nanos first_ns, Nanos last_ns,
                    const Loss& floor, Visit visit) {
  const Loss ceiling = loss_of(series.peak().level, window_ns);
  Series::Cursor left(series);
  Series::Cursor right(series);
  for (Nanos time_ns = first_ns; floor <= ceiling;) {
    const Loss before = left.seek(time_ns);
    const Loss loss = right.seek(time_ns + window_ns) - before;
    if (time_ns == last_ns) return visit(Piece{time_ns, time_ns, loss, loss});
    if (loss < floor) {
      right.seek_below(before + floor);
      const Nanos leap_ns = right.time_ns() - window_ns;
      if (leap_ns >= last_ns) return;
      if (leap_ns > time_ns) {
        time_ns = leap_ns;
        continue;
      }
    }
    const Nanos next_ns =
        std::min({left.next_time_ns(), right.next_time_ns() - window_ns, last_ns});
    const Nanos moved_ns = next_ns - time_ns;
    visit(Piece{time_ns, next_ns, loss,
                loss + loss_of(right.level(), moved_ns) - loss_of(left.level(), moved_ns)});
    time_ns = next_ns;
  }
}

// Measures stretches whose starts and ends never fall.
class WindowProbe {
 public:
  explicit WindowProbe(const Series& series) : left_(series), right_(series) {}

  Loss loss_between(Nanos from_ns, Nanos to_ns) { return right_.seek(to_ns) - left_.seek(from_ns); }

 private:
  Series::Cursor left_;
  Series::Cursor right_;
};

}  // namespace tickline::analysis
