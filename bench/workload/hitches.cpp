// Noisy frames of about 4 ms with a budget of 6 ms. Now and then one gets 2.5 to 4 ms more.

#include <stdexcept>

#include "bench/workload/workloads.hpp"

#ifdef TRACY_ENABLE

void tickline::bench::run_hitches(const WorkloadArguments& /*arguments*/) {
  throw std::runtime_error("only Tickline explains hitches");
}

#else

#include <sched.h>

#include <atomic>
#include <functional>
#include <optional>
#include <random>
#include <semaphore>
#include <thread>
#include <tickline/tickline.hpp>

#include "bench/workload/hitch_kinds.hpp"
#include "bench/workload/instrumentation.hpp"
#include "bench/workload/timing.hpp"

namespace tickline::bench {
namespace {

constexpr std::int64_t kMicrosecond = 1000;

void pin_to(const cpu_set_t& cores) {
  if (sched_setaffinity(0, sizeof cores, &cores) != 0) throw std::runtime_error("cannot pin");
}

// Runs one job at a time. Handing it over records nothing.
class Helper {
 public:
  Helper() : thread_([this] { work(); }) {}
  ~Helper() { start(nullptr); }

  void start(std::function<void()> job) {
    is_free_.acquire();
    job_ = std::move(job);
    has_job_.release();
  }

 private:
  void work() {
    TL_THREAD("helper");
    // Else waking it may preempt the main thread, which would be a cause that nobody planted.
    const sched_param priority{};
    sched_setscheduler(0, SCHED_BATCH, &priority);
    for (; has_job_.acquire(), job_; is_free_.release()) job_();
  }

  std::function<void()> job_;
  std::counting_semaphore<> is_free_{1};
  std::counting_semaphore<> has_job_{0};
  std::jthread thread_;
};

class Game {
 public:
  void play_frame(std::optional<HitchKind> hitch) {
    hitch_ = hitch;
    extra_ns_ = between(2500, 4000);
    {
      TL_ZONE("frame");
      simulate();
      animate();
      render();
    }
    spin(between(20, 80) + extra_ns(HitchKind::kUnknown));
  }

 private:
  std::int64_t between(std::int64_t low_us, std::int64_t high_us) {
    return std::uniform_int_distribution(low_us * kMicrosecond, high_us * kMicrosecond)(random_);
  }
  std::int64_t extra_ns(HitchKind kind) const { return hitch_ == kind ? extra_ns_ : 0; }

  void simulate() {
    TL_ZONE("simulate");
    if (hitch_ == HitchKind::kLock) save_on_the_helper();
    if (hitch_ == HitchKind::kProcessPause) stop_the_world();
    if (hitch_ == HitchKind::kPreempted) share_the_core();
    const std::lock_guard lock(world_);
    {
      TL_ZONE("solve");
      spin(between(300, 700) + extra_ns(HitchKind::kLonger));
    }
    for (std::int64_t left_ns = between(200, 700) + extra_ns(HitchKind::kMoreOften); left_ns > 0;
         left_ns -= 50 * kMicrosecond) {
      TL_ZONE("think");
      spin(between(30, 70));
    }
    if (hitch_ == HitchKind::kPause) {
      TL_PAUSE("gc");
      spin(extra_ns_);
    }
    TL_ZONE("stream");
    spin(between(50, 150));
    std::this_thread::sleep_for(std::chrono::nanoseconds(extra_ns(HitchKind::kSleep)));
  }

  void save_on_the_helper() {
    helper_.start([this, save_ns = extra_ns_] {
      const std::lock_guard lock(world_);
      TL_ZONE("save");
      signal_.release();
      // As for a disk. Work would take the main thread's core before that reached the lock.
      std::this_thread::sleep_for(std::chrono::nanoseconds(save_ns));
    });
    signal_.acquire();
  }

  void stop_the_world() {
    helper_.start([this] {
      {
        TL_PAUSE_AS("stop the world", TL_PAUSE_STOP, TL_SCOPE_PROCESS);
        spin(extra_ns_);
      }
      signal_.release();
    });
    signal_.acquire();
  }

  // The main thread stays ready to run while a rival has its core.
  void share_the_core() {
    cpu_set_t all;
    cpu_set_t one;
    sched_getaffinity(0, sizeof all, &all);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    pin_to(one);
    rival_runs_ = true;
    helper_.start([this, all, one] {
      pin_to(one);
      spin(extra_ns_);
      rival_runs_ = false;
      pin_to(all);
    });
    while (rival_runs_) sched_yield();
    pin_to(all);
  }

  void animate() {
    TL_ZONE_STALL("wait for jobs");
    std::unique_lock lock(jobs_);
    is_done_ = false;
    helper_.start([this, job_ns = between(200, 500) + extra_ns(HitchKind::kWorker)] {
      {
        TL_ZONE("animate");
        spin(job_ns);
      }
      const std::lock_guard finishing(jobs_);
      is_done_ = true;
      done_.notify_one();
    });
    done_.wait(lock, [this] { return is_done_; });
  }

  void render() {
    TL_ZONE("render");
    {
      TL_ZONE("draw");  // Always the largest, and the noisiest.
      spin(between(1400, 2600));
    }
    if (hitch_ == HitchKind::kNew) {
      TL_ZONE("compile shader");
      spin(extra_ns_);
    }
    // The GPU is make-believe, but the wait for it is real.
    TL_ZONE("present");
    const std::int64_t start_ns = tl_now_ns();
    const std::int64_t shadows_end_ns = start_ns + between(100, 200) + extra_ns(HitchKind::kGpu);
    const std::int64_t end_ns = shadows_end_ns + between(150, 300);
    std::this_thread::sleep_for(std::chrono::nanoseconds(end_ns - start_ns));
    TL_GPU_ZONE("graphics", "shadows", start_ns, shadows_end_ns);
    TL_GPU_ZONE("graphics", "lighting", shadows_end_ns, end_ns);
  }

  std::mt19937_64 random_{1};
  std::optional<HitchKind> hitch_;
  std::int64_t extra_ns_ = 0;
  Mutex world_{"world"};
  Mutex jobs_{"jobs"};
  ConditionVariable done_{"done"};
  bool is_done_ = false;
  std::atomic<bool> rival_runs_ = false;
  std::counting_semaphore<> signal_{0};
  Helper helper_;  // Last, so that it stops before what it uses goes.
};

}  // namespace

void run_hitches(const WorkloadArguments& arguments) {
  expect_recorder();
  TL_FRAME_BUDGET("frame", 6000 * kMicrosecond);
  const std::int64_t start_ns = tl_now_ns();
  tl_gpu_calibrate("graphics", start_ns, start_ns, 1);

  Game game;
  std::minstd_rand random;
  std::vector<std::pair<std::int64_t, HitchKind> > planted;
  TL_FRAME("frame");
  for (std::int64_t index = 0, next = 10; std::ssize(planted) < arguments.count; ++index) {
    std::optional<HitchKind> hitch;
    if (index == next) {
      hitch = static_cast<HitchKind>(planted.size() % kExpectedCauses.size());
      planted.emplace_back(index, *hitch);
      next += 1 + static_cast<std::int64_t>(random() % 20);
    }
    game.play_frame(hitch);
    TL_FRAME("frame");
  }
  for (const auto& [index, kind] : planted) {
    report((std::string(kPlantedKey) + std::to_string(index)).c_str(), static_cast<int>(kind));
  }
}

}  // namespace tickline::bench

#endif
