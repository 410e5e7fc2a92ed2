#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "formats/go/goroutines.hpp"
#include "formats/go/scheduler.hpp"

namespace tickline::formats::go {

// Gives the steps of each generation to the sink, as one process.
class Delivery {
 public:
  // `start_ns` is the time of the trace's first event.
  Delivery(Sink& sink, const Process& process, Nanos start_ns, Wanted wanted);

  void add(Replayed generation, const std::function<void(double share_done)>& report);
  // Ends whatever is open at the last event.
  void finish();

 private:
  struct Task {
    std::uint64_t id = 0;
    std::uint64_t parent = 0;
    SiteId site{};
    Nanos start_ns = 0;
    std::string own_name;  // If its site stands in for many.
  };
  struct Stop {
    SiteId site{};
    Nanos start_ns = 0;
    bool is_for_collector = false;
  };

  void take(Nanos now_ns, Step step, Steps::Numbers& numbers);
  void take_collector_step(Nanos now_ns, Step step, Steps::Numbers& numbers);
  void take_annotation(Nanos now_ns, Step step, Steps::Numbers& numbers);
  void add_sample(Nanos now_ns, Steps::Numbers& numbers);
  void add_log(Nanos now_ns, Steps::Numbers& numbers);
  Work work_of_label(std::string_view label);
  void end_stop(const Stop& stop, bool has_ended, Nanos now_ns);
  void end_task(std::size_t lane, bool has_ended, Nanos now_ns);
  void plot_bytes(std::optional<PlotId>& id, const char* name, Nanos now_ns, std::uint64_t bytes);
  TrackId track(std::optional<TrackId>& id, TrackKind kind, const char* name,
                std::int64_t sort_index);
  TrackId task_track() { return track(task_track_, TrackKind::kAsync, "Tasks", 0); }

  Sink& sink_;
  ProcessId process_;
  Nanos start_ns_;
  Nanos last_ns_;
  Names names_{sink_};
  Goroutines goroutines_;
  SiteId mark_site_;
  Work sweep_work_;

  // Each is made when it is first needed.
  std::optional<PlotId> processors_plot_, heap_plot_, goal_plot_;
  std::optional<TrackId> mark_track_, stop_track_, task_track_, runtime_track_;

  std::uint64_t processor_count_ = 0;
  bool mark_predates_trace_ = false;
  std::map<std::uint64_t, Stop> stops_;  // By goroutine.
  Nanos last_stop_end_ns_ = 0;
  std::vector<std::optional<Task>> tasks_;  // By lane.
};

}  // namespace tickline::formats::go
