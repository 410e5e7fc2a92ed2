#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/harness/bench.hpp"

namespace tickline::bench {

// Of one process, or the sum of several.
struct PhotoUse {
  double cpu_ns = 0;
  double own_work_ns = 0;
  double peak_bytes = 0;
  double wall_ns = 0;

  double other_cpu_ns() const { return cpu_ns - own_work_ns; }
};

// What the relay added to a search.
struct RelayedSearch {
  std::string trace_id;
  double up_ns = 0;
  double down_ns = 0;
};

// What a session's programs measured by their own means.
struct PhotoLogs {
  std::vector<double> delays_ns;
  std::vector<RelayedSearch> relayed;
  double clients = 0;
  PhotoUse client_use;
  PhotoUse service_use;
  double network_bytes = 0;
  double client_spool_bytes = 0;
  double upload_bytes = 0;  // The same, compressed.

  double searches() const { return static_cast<double>(delays_ns.size()); }
};

// A run of examples/photos/session. It starts at once, so that two can run side by side.
class PhotoSession {
 public:
  PhotoSession(const Bench& bench, const std::string& name, const Command& options);

  std::string capture() const { return folder_ / "capture.tickline"; }
  PhotoLogs finish();

 private:
  std::filesystem::path folder_;
  Process process_;
};

}  // namespace tickline::bench
