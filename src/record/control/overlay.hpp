#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <map>

#include "record/local/collector.hpp"

namespace tickline::record {

// A process's table of stats, from what the sink has committed. It may throw an Error.
using StatTableSource = std::function<std::vector<tl_stat_row>(pid_t pid)>;

// Keeps the tables of the programs that read them fresh, without holding up the drain.
class Overlay {
 public:
  explicit Overlay(StatTableSource source) : source_(std::move(source)) {}

  // Never waits. Throws what the source threw, once, and then stops.
  void poll(Collector& collector);

 private:
  using Tables = std::map<pid_t, std::vector<tl_stat_row>>;

  StatTableSource source_;
  std::future<Tables> pending_;
  std::chrono::steady_clock::time_point next_start_;
};

}  // namespace tickline::record
