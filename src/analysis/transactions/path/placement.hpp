#pragma once

#include <map>
#include <vector>

#include "analysis/transactions/path/step_forest.hpp"
#include "store/read/catalog.hpp"

namespace tickline::analysis {

// Some tracers cut the start of a span to this, and keep its duration exact.
inline constexpr Nanos kCutStartNs = 1'000'000;

// Puts the steps of a tree on one time. Steps of one clock keep their distances exactly.
class Placement {
 public:
  explicit Placement(const store::Catalog& catalog);

  // Replaces `steps`, and returns what is missing among them.
  MissingSet place(const StepForest& forest, std::uint32_t root, std::vector<PlacedStep>& steps);

  Nanos capture_time(const Step& step) const;

 private:
  struct Origin {
    ProcessId process{};
    ClockId clock{};
    std::uint32_t service = 0;
  };
  struct Pending {
    PlacedStep step;
    std::uint32_t node = 0;
  };

  const Origin& origin(const Step& step) const { return origins_[raw(step.track)]; }
  PlacedStep place_under(const PlacedStep& parent, const store::StoredStep& step);
  std::optional<Nanos> error_between(const Step& a, const Step& b);
  void fit_serves(PlacedStep& request, std::span<Pending> children);
  bool fit_into(const PlacedStep& request, Nanos sent_ns, std::span<Pending> serves);
  void shift(PlacedStep& step, Nanos by_ns);

  const store::Catalog& catalog_;
  std::vector<Origin> origins_;  // By track.
  std::map<std::pair<ClockId, ClockId>, std::optional<Nanos>> errors_ns_;
  std::vector<Pending> stack_;
  std::vector<std::uint32_t> position_of_node_;
  MissingSet missing_;
};

}  // namespace tickline::analysis
