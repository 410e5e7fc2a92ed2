#pragma once

#include <map>
#include <unordered_map>

#include "analysis/why/partition.hpp"

namespace tickline::analysis {

// Where the time of a window went, or the sum of several windows.
struct FrameProfile {
  struct Calls {
    std::int64_t count = 0;
    Nanos running_ns = 0;  // Without its children.
    Nanos overlap_ns = 0;  // With its children, and whatever the thread did.
    Place longest;
    Nanos longest_overlap_ns = -1;
  };
  struct Stretches {
    std::int64_t count = 0;
    Nanos total_ns = 0;
    std::vector<Place> longest;  // A few, the longest first.
  };
  struct Sampled {
    Nanos cpu_ns = 0;
    std::int64_t page_faults = 0;
  };

  static FrameProfile of(Evidence& evidence, const Place& window);

  void add(const FrameProfile& other);
  Nanos total_ns(CauseKind kind) const;
  // Under all call paths.
  std::int64_t calls_of(const Evidence& evidence, SiteId site) const;
  std::size_t entries() const { return zones.size() + others.size() + samples.size(); }

  std::unordered_map<NodeId, Calls> zones;
  std::map<Use, Stretches> others;  // Every use but running in a zone.
  std::map<std::pair<Use, StackId>, Sampled> samples;
  bool has_thread_states = false;
  std::int64_t unfinished_zones = 0;
};

// A late frame beside typical ones.
struct Comparison {
  FrameProfile late;
  FrameProfile typical;  // Their sum.
  std::size_t typical_frames = 0;

  double per_frame(std::int64_t typical_sum) const {
    return static_cast<double>(typical_sum) / static_cast<double>(typical_frames);
  }
};

}  // namespace tickline::analysis
