#include "analysis/utilization/distribution.hpp"

#include <cmath>
#include <optional>

#include "analysis/utilization/sampling.hpp"

namespace tickline::analysis {
namespace {

// A quantile is in the right bin, so this bounds its error to 6.2e-5.
constexpr std::size_t kBins = 16384;
// A sample says how far up the windows matter. If it was wrong, they are all taken.
constexpr std::size_t kGuideSamples = 2000;
constexpr double kGuideDeviations = 4;

// For how long the windows stay at each utilization from the MMU up to a cutoff.
class Tally {
 public:
  Tally(std::span<const Series> all, Nanos window_ns, double mmu, double cutoff)
      : mmu_(mmu), cutoff_(std::max(cutoff, mmu)), highest_(mmu), bins_(kBins) {
    // Any width serves if all windows are alike.
    bin_width_ = std::max(cutoff_ - mmu_, 1e-9) / kBins;
    const Loss whole = loss_of(kFullLevel, window_ns);
    const double real_whole = to_real(whole);
    const auto floor = static_cast<Loss>(std::max(1 - cutoff_ - 1e-12, 0.0) * real_whole);
    for (const Series& series : all) {
      if (series.length_ns() <= window_ns) continue;
      for_each_piece(series, window_ns, series.start_ns(), series.end_ns() - window_ns, floor,
                     [&](const Piece& piece) {
                       const auto [least, most] = std::minmax(piece.first_loss, piece.last_loss);
                       if (most < floor || piece.first_ns == piece.last_ns) return;
                       add(to_real(whole - most) / real_whole, to_real(whole - least) / real_whole,
                           static_cast<double>(piece.last_ns - piece.first_ns));
                     });
    }
    double covering_ns = 0;
    for (Bin& bin : bins_) {
      covering_ns += bin.covering_change_ns;
      bin.spread_ns = std::max(bin.spread_ns + covering_ns, 0.0);
    }
  }

  // The utilization at which the windows up to it have taken this long. None if it is past the
  // cutoff.
  std::optional<double> reaching(double wanted_ns) const {
    // Rounding must not carry it over a gap to the next windows.
    double left_ns = wanted_ns * (1 - 1e-12);
    for (std::size_t index = 0; index < kBins; ++index) {
      const Bin& bin = bins_[index];
      if (left_ns > bin.total_ns()) {
        left_ns -= bin.total_ns();
        continue;
      }
      const double low = edge(index);
      const double below_flat_ns = bin.spread_ns * (bin.flat_at - low) / bin_width_;
      if (bin.flat_ns > 0 && left_ns > below_flat_ns) {
        left_ns -= bin.flat_ns;
        if (left_ns <= below_flat_ns) return bin.flat_at;
      }
      const double part = bin.spread_ns > 0 ? left_ns / bin.spread_ns : 0;
      return std::min(low + bin_width_ * part, highest_);
    }
    return std::nullopt;
  }

  double highest() const { return highest_; }

  std::vector<UtilizationBucket> buckets(std::size_t limit, double total_ns) const {
    const std::size_t used = static_cast<std::size_t>(position(highest_)) + 1;
    const std::size_t bins_each = (used + limit - 1) / limit;
    std::vector<UtilizationBucket> found;
    for (std::size_t index = 0; index < used; ++index) {
      if (index % bins_each == 0) {
        found.push_back({edge(index), std::min(edge(index + bins_each), highest_)});
      }
      found.back().share += bins_[index].total_ns() / total_ns;
    }
    return found;
  }

 private:
  struct Bin {
    double spread_ns = 0;
    // The pieces that cover whole bins are summed as differences, to cost the same at any length.
    double covering_change_ns = 0;
    // Of the pieces that do not slope. Most bins have them at one value, which is then kept
    // exactly.
    double flat_ns = 0;
    double flat_at = 0;

    double total_ns() const { return spread_ns + flat_ns; }
  };

  double edge(std::size_t index) const { return mmu_ + bin_width_ * static_cast<double>(index); }
  double position(double utilization) const {
    return std::clamp((utilization - mmu_) / bin_width_, 0.0, kBins - 1e-9);
  }

  void add(double low, double high, double duration_ns) {
    if (low > cutoff_) return;
    if (high > cutoff_) {
      duration_ns *= (cutoff_ - low) / (high - low);
      high = cutoff_;
    }
    highest_ = std::max(highest_, high);
    const double from = position(low);
    const double to = position(high);
    const auto first = static_cast<std::size_t>(from);
    const auto last = static_cast<std::size_t>(to);
    if (low == high) {
      bins_[first].flat_ns += duration_ns;
      bins_[first].flat_at = low;
    } else if (first == last) {
      bins_[first].spread_ns += duration_ns;
    } else {
      const double each_ns = duration_ns / (to - from);
      bins_[first].spread_ns += each_ns * (static_cast<double>(first + 1) - from);
      bins_[last].spread_ns += each_ns * (to - static_cast<double>(last));
      if (first + 1 == last) return;
      bins_[first + 1].covering_change_ns += each_ns;
      bins_[last].covering_change_ns -= each_ns;
    }
  }

  double mmu_;
  double cutoff_;
  double highest_;
  double bin_width_ = 0;
  std::vector<Bin> bins_;
};

}  // namespace

std::vector<double> utilization_quantiles(std::span<const Series> all, Nanos window_ns, double mmu,
                                          std::span<const double> shares) {
  std::vector<double> found(shares.size(), mmu);
  const double total_ns = window_ns > 0 ? start_time_ns(all, window_ns) : 0;
  if (total_ns == 0 || shares.empty()) return found;

  const double largest = *std::max_element(shares.begin(), shares.end());
  const WindowSample guide(all, window_ns, kGuideSamples);
  Tally tally(all, window_ns, mmu, guide.quantile(largest, kGuideDeviations).high);
  if (!tally.reaching(largest * total_ns)) tally = Tally(all, window_ns, mmu, 1);
  for (std::size_t index = 0; index < shares.size(); ++index) {
    if (shares[index] == 0) continue;
    found[index] = tally.reaching(shares[index] * total_ns).value_or(tally.highest());
  }
  return found;
}

std::vector<UtilizationBucket> utilization_histogram(std::span<const Series> all, Nanos window_ns,
                                                     double mmu, std::size_t limit) {
  const double total_ns = window_ns > 0 ? start_time_ns(all, window_ns) : 0;
  if (total_ns == 0) return {{mmu, mmu, 1}};
  return Tally(all, window_ns, mmu, 1).buckets(limit, total_ns);
}

}  // namespace tickline::analysis
