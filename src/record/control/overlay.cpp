#include "record/control/overlay.hpp"

#include <system_error>

namespace tickline::record {

void Overlay::poll(Collector& collector) {
  using namespace std::chrono_literals;
  if (pending_.valid()) {
    if (pending_.wait_for(0s) != std::future_status::ready) return;
    StatTableSource source = std::exchange(source_, nullptr);
    for (const auto& [pid, rows] : pending_.get()) collector.publish_stats(pid, rows);
    source_ = std::move(source);
  }
  const auto now = std::chrono::steady_clock::now();
  if (!source_ || now < next_start_) return;
  std::vector<pid_t> pids = collector.processes_that_want_stats();
  if (pids.empty()) return;
  next_start_ = now + 500ms;
  try {
    pending_ = std::async(std::launch::async, [source = source_, pids = std::move(pids)] {
      Tables tables;
      for (const pid_t pid : pids) tables[pid] = source(pid);
      return tables;
    });
  } catch (const std::system_error&) {
    return;  // There is no thread now. The tables stay as they are until the next try.
  }
}

}  // namespace tickline::record
