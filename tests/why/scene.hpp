#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "store/writer.hpp"
#include "support/child_process.hpp"

namespace tickline::test {

using Json = nlohmann::json;
using Body = std::function<void()>;
using Words = std::vector<std::string>;

class Scene;

// Acts out a track on a clock of its own. Times are in microseconds.
class Actor {
 public:
  Actor(Scene& scene, TrackId id) : track(id), scene_(scene) {}

  void run(Nanos time_us) { spend(ThreadState::kRunning, time_us); }
  void sleep(Nanos time_us) { spend(ThreadState::kSleeping, time_us); }
  void be_preempted(Nanos time_us) { spend(ThreadState::kPreempted, time_us); }
  void sleep_until(Nanos time_us) { sleep(time_us - now_us); }
  // Runs with a sample every 100 us. The functions come outermost first.
  void run_in(const Words& functions, Nanos time_us, std::int64_t faults_per_sample = 0);

  void zone(const Site& site, const Body& body, const std::string& label = "");
  void zone(const std::string& name, Nanos time_us);
  void pause(const std::string& name, Nanos time_us, bool stops_process);
  // A lock whose name starts with "when " is a condition.
  void wait(const std::string& lock, Nanos time_us);
  void hold(const std::string& lock, const Body& body, std::uint64_t address = 1);
  void notify(const std::string& condition);

  TrackId track;
  Nanos now_us = 0;

 private:
  void spend(ThreadState state, Nanos time_us);
  void lock_event(const std::string& lock, LockAction action, Nanos start_us,
                  std::uint64_t address);

  Scene& scene_;
};

// Writes a capture of one process, and asks the reports about it.
class Scene : public testing::Test {
 public:
  static constexpr int kLateFrame = 20;

  Scene();

  Actor& actor(const std::string& name, TrackKind kind = TrackKind::kThread);
  // One frame of the set "render", on the main thread.
  void frame(const Body& body);
  // 40 frames, of which kLateFrame is to be late.
  void play(const std::function<void(bool is_late)>& body);

  // The first question finishes the capture.
  Json ask(const std::string& report, const Words& options = {});
  RunResult tickline(const std::string& command, Words options = {});
  // "zone solve 9000": the kind, name and excess in microseconds of each of the worst hitch's.
  Words causes(const Words& options = {});

  TempFolder folder;
  std::string path = folder.file("scene.tickline");
  std::unique_ptr<store::Writer> writer;
  ProcessId process;
  FrameSetId set;
  std::map<std::string, LockId> locks;
  std::deque<Actor> actors;
  Actor& main;
  bool has_thread_states = true;
  bool frames_name_their_thread = true;
  std::int64_t next_index = 0;

 private:
  void finish();
};

// These values of each object, joined by spaces. A key may be a path such as "place/depth".
Words pick(const Json& objects, const Words& keys);

}  // namespace tickline::test
