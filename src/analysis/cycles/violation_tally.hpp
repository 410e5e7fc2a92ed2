#pragma once

#include <map>
#include <utility>
#include <vector>

#include "analysis/cycles/summary.hpp"

namespace tickline::analysis {

// Adds up violations by their kind and name.
class ViolationTally {
 public:
  void add(const Violation& violation);
  // By their time, and then by their count.
  std::vector<ViolationGroup> groups(store::Reader& reader) const;

 private:
  std::map<std::pair<ViolationKind, std::uint32_t>, ViolationGroup> by_subject_;
};

}  // namespace tickline::analysis
