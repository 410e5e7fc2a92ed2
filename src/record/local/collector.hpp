#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "record/local/segment_reader.hpp"

namespace tickline::record {

struct CollectorCounts {
  std::int64_t processes = 0;  // All that have reported, recorded or not.
  std::uint64_t event_bytes = 0;
  std::uint64_t dropped_events = 0;
};

// Drains the instrumented processes of this machine into a queue.
class Collector {
 public:
  Collector(PacketQueue& queue, std::uint64_t buffer_bytes, std::vector<GroupRule> group_rules);
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  ~Collector();

  std::string environment_setting(bool lossless) const;

  // Takes a process that did not come through the listener.
  void attach(Greeting greeting);
  // Waits a few milliseconds at most, or until `wake_fd` is readable, and drains once.
  void poll(int wake_fd);
  // Drains for the last time. Processes that still run are switched off, and new ones turned away.
  void stop();

  // Throws an Error if there is no such group.
  void switch_groups(const GroupRule& rule);
  GroupRules& group_rules() { return group_rules_; }
  std::vector<pid_t> processes_that_want_stats() const;
  void publish_stats(pid_t pid, std::span<const tl_stat_row> rows);

  std::size_t live_processes() const { return processes_.size(); }
  CollectorCounts counts() const;

 private:
  struct Attached {
    std::uint32_t stream;
    pid_t pid;
    std::uint64_t image;
    FileDescriptor
        lifeline;  // Readable at its end. Closing it lets go of one that was attached to.
    std::unique_ptr<SegmentReader> reader;
    bool has_ended = false;
    bool outlives_recording = false;
    bool is_detached = false;
  };

  // Returns whether the listener has news.
  bool wait(int wake_fd, std::chrono::microseconds timeout);
  void drain();

  PacketQueue& queue_;
  std::uint64_t buffer_bytes_;
  GroupRules group_rules_;
  std::optional<Listener> listener_{std::in_place};
  std::vector<Attached> processes_;
  std::vector<pollfd> descriptors_;
  Batch batch_;
  CollectorCounts counts_;  // Its drops are those of processes that have ended.
  std::chrono::microseconds pause_{0};
  std::size_t turn_ = 0;
};

}  // namespace tickline::record
