#include "analysis/utilization/minimum.hpp"

#include <queue>
#include <set>
#include <tuple>

namespace tickline::analysis {
namespace {

// The windows of a series that start from first_ns to last_ns.
struct Starts {
  const Series& series;
  Nanos window_ns;
  Nanos first_ns;
  Nanos last_ns;
};

// A scan leaps the further the worse a window it knows. Without this guess, a run that grows worse
// over time would be walked step by step.
Loss sampled_loss(const Starts& starts) {
  const auto samples =
      std::clamp<Nanos>(static_cast<Nanos>(starts.series.step_count() / 64), 1, 256);
  const Nanos stride_ns = (starts.last_ns - starts.first_ns) / samples;
  WindowProbe probe(starts.series);
  Loss most = 0;
  for (Nanos left = samples; left-- > 0;) {
    const Nanos start_ns = starts.last_ns - left * stride_ns;
    most = std::max(most, probe.loss_between(start_ns, start_ns + starts.window_ns));
  }
  return most;
}

struct Worst {
  Loss loss = 0;
  Nanos start_ns = 0;
};

// The earliest of the worst windows, if they lose at least `floor`; or else a loss of 0.
Worst find_worst(const Starts& starts, Loss floor) {
  Worst worst;
  const auto consider = [&](Nanos start_ns, Loss loss) {
    if (loss < floor) return;
    worst = {loss, start_ns};
    floor = loss + 1;
  };
  for_each_piece(starts.series, starts.window_ns, starts.first_ns, starts.last_ns, floor,
                 [&](const Piece& piece) {
                   consider(piece.first_ns, piece.first_loss);
                   consider(piece.last_ns, piece.last_loss);
                 });
  return worst;
}

// A run of starts, by its worst window.
struct Candidate {
  Window worst;
  Nanos first_ns;
  Nanos last_ns;

  bool operator<(const Candidate& other) const {
    return std::tie(worst.utilization, worst.start_ns, worst.series) >
           std::tie(other.worst.utilization, other.worst.start_ns, other.worst.series);
  }
};

}  // namespace

Loss loss_at_peak(const Series& series, Nanos window_ns) {
  const Nanos start_ns = std::min(series.peak().start_ns, series.end_ns() - window_ns);
  return WindowProbe(series).loss_between(start_ns, start_ns + window_ns);
}

double minimum_utilization(std::span<const Series> all, Nanos window_ns) {
  if (window_ns <= 0) return 0;
  const auto starts_in = [&](const Series& series) {
    return Starts{series, window_ns, series.start_ns(), series.end_ns() - window_ns};
  };
  double least = 1;
  Loss most = 0;
  for (const Series& series : all) {
    if (series.length_ns() <= window_ns) {
      least = std::min(least, utilization_of(series.total_loss(), series.length_ns()));
    } else {
      most = std::max({most, loss_at_peak(series, window_ns), sampled_loss(starts_in(series))});
    }
  }
  for (const Series& series : all) {
    if (series.length_ns() <= window_ns) continue;
    most = std::max(most, find_worst(starts_in(series), most + 1).loss);
  }
  return std::min(least, utilization_of(most, window_ns));
}

std::vector<Window> worst_windows(std::span<const Series> all, Nanos window_ns, std::size_t limit) {
  if (window_ns <= 0) return {};
  std::priority_queue<Candidate> candidates;
  const auto offer = [&](std::size_t index, Nanos first_ns, Nanos last_ns) {
    if (first_ns > last_ns) return;
    const Starts starts{all[index], all[index].fitted(window_ns), first_ns, last_ns};
    const Worst worst = find_worst(starts, sampled_loss(starts));
    const double utilization = utilization_of(worst.loss, starts.window_ns);
    candidates.push({{index, worst.start_ns, starts.window_ns, utilization}, first_ns, last_ns});
  };
  for (std::size_t index = 0; index < all.size(); ++index) {
    offer(index, all[index].start_ns(), all[index].end_ns() - all[index].fitted(window_ns));
  }

  std::vector<Window> chosen;
  std::set<Nanos> chosen_starts;
  while (chosen.size() < limit && !candidates.empty()) {
    const auto [worst, first_ns, last_ns] = candidates.top();
    candidates.pop();
    auto near = chosen_starts.upper_bound(saturating_subtract(worst.start_ns, window_ns));
    if (near == chosen_starts.end() || *near - worst.start_ns >= window_ns) {
      chosen.push_back(worst);
      if (chosen.size() == limit) break;
      near = chosen_starts.insert(worst.start_ns).first;
    }
    offer(worst.series, first_ns, saturating_subtract(*near, window_ns));
    offer(worst.series, saturating_add(*near, window_ns), last_ns);
  }
  return chosen;
}

}  // namespace tickline::analysis
