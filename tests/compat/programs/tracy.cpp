// Written for Tracy, and knows nothing of Tickline. Its argument chooses what it does.

#include <cstdio>
#include <mutex>
#include <string>
#include <thread>
#include <tracy/Tracy.hpp>

extern "C" {
#include <tracy/TracyC.h>
void c_zones(void);
void c_series(void);
void c_locks(void);
void c_memory(void);
void c_plot_what_cpp_configured(void);
void c_finish_job(const char* fiber, TracyCZoneCtx zone);
}

namespace {

#ifdef TRACY_ENABLE
// These exist only where there is a profiler.
const char kUnterminated[4] = {'a', '%', 's', 'b'};
char blocks[8];
const char* const kJobs[] = {"job 0", "job 1"};
struct Text {
  size_t bytes;
  const char* chars;
  operator const char*() const { return chars; }
};
int count_call() {
  static int calls = 0;
  return ++calls;
}
#endif

void plain() {
  ZoneScoped;
  ZoneText(kUnterminated, sizeof kUnterminated);
  ZoneValue(UINT64_MAX);
  ZoneTextF("%d of %s", 3, "five");
  ZoneColor(tracy::Color::DarkOrange3);
  for (int at = 0; at < 2; ++at) {
    ZoneScopedNC("inner", tracy::Color::Gray42);
    ZoneNameF("inner %d", at);
  }
  ZoneName(kUnterminated, 3);
}

void zones() {
  tracy::SetThreadName("game");
  plain();
  ZoneScopedC(0xff0000);
  ZoneNamedN(skipped, "skipped", false);
  ZoneTextV(skipped, "lost", 4);
  ZoneNameVF(skipped, "lost %d", 1);
  ZoneValueV(skipped, 1);
  ZoneNamedNC(named, "(physics)named", 0xff, true);
  ZoneNameV(named, "label", 5);
  ZoneTextVF(named, "%.1f", 0.5);
  named.Text("method", 6);
  for (int at = 0; at < 2; ++at) {
    ZoneTransientN(script, ("script " + std::to_string(at)).c_str(), true);
  }
  { ZoneTransient(TracyConcat(zone, TracyLine), true); }
  try {
    ZoneNamedNS(deep, "deep", 8, true);
    throw 0;
  } catch (int) {
    ZoneScopedN("caught")
  }
  std::printf("%d %d %d %d\n", ZoneIsActive, ZoneIsActiveV(skipped), TracyIsConnected,
              TracyIsStarted);
}

void series() {
  TracyPlotConfig("memory", tracy::PlotFormatType::Memory, true, false, 0);
  TracyPlotConfig(std::string("load").c_str(), tracy::PlotFormatType::Percentage);
  for (int at = 0; at < 3; ++at) {
    FrameMark;
    FrameMarkNamed("physics");
    FrameMarkStart("audio");
    TracyPlot("calls", int64_t{count_call()});
    FrameMarkEnd("audio");
  }
  FrameImage(blocks, 4, 4, 0, false);
  TracyPlot("load", 12.5F);
  TracyPlot("memory", int64_t{1} << 60);
  c_plot_what_cpp_configured();

  TracyMessage((Text{4, kUnterminated}), sizeof kUnterminated);
  TracyMessageLC((Text{12, "100% literal"}), tracy::Color::Red);
  TracyMessageCS("deep and cut", 4, 0xff, 8);
  TracyAppInfo((Text{7, "build 7"}), 7);
  TracyLogString(tracy::MessageSeverity::Trace, 0, 0, 5, std::string("trace, cut").c_str());
  TracyLogString(tracy::MessageSeverity::Warning, 0, TRACY_CALLSTACK, "warning");
  TracyLogString(tracy::MessageSeverity::Fatal, 0xff, 8, "fatal");

  TracySectionSetup(1, "levels");
  const uint32_t sections[] = {TracySectionEnter("level %d", 1),
                               TracySectionEnterCategory(1, "boss")};
  for (const uint32_t section : sections) {
    TracySectionLeave(section);
    (void)section;
  }
}

// Seems taken at every other try, so that there is a wait whatever the scheduler does.
struct Busy {
  bool try_lock() { return tries++ % 2 != 0; }
  bool try_lock_shared() { return try_lock(); }
  void lock() {}
  void unlock() {}
  void lock_shared() {}
  void unlock_shared() {}
  int tries = 0;
};

TracyLockable(std::mutex, global);

void locks() {
  {
    const std::lock_guard<LockableBase(std::mutex)> hold(global);
    LockMark(global);
  }
  TracyLockableN(std::recursive_mutex, nested, "nested");
  nested.lock(), nested.lock(), nested.unlock(), nested.unlock();
  LockableName(nested, "renamed, and cut", 7);
  if (nested.try_lock()) nested.unlock();

  TracySharedLockable(Busy, busy);
  SharedLockableBase(Busy)& same = busy;
  for (int at = 0; at < 2; ++at) same.lock(), same.unlock();
  for (int at = 0; at < 2; ++at) same.lock_shared(), same.unlock_shared();
}

void threads() {
  int total = 0;
  std::thread workers[4];
  for (std::thread& worker : workers) {
    worker = std::thread([&total] {
      tracy::SetThreadNameWithHint("worker", 1);
      for (int at = 0; at < 500; ++at) {
        ZoneScopedN("work");
        TracyPlotConfig(std::to_string(at).c_str(), tracy::PlotFormatType::Memory);
        TracyPlot(std::to_string(at).c_str(), int64_t{at});
        const std::lock_guard<LockableBase(std::mutex)> hold(global);
        ++total;
      }
    });
  }
  for (std::thread& worker : workers) worker.join();
  std::printf("%d\n", total);
}

// What has no counterpart must still compile.
void unmapped() {
  const int types[] = {TracyParamTypeInt, TracyParamTypeBool, TracyParamTypeTrigger};
  for (const int type : types) {
    TracyParameterSetup(0, "knob", type, 1);
    (void)type;
  }
  TracyParameterRegister(nullptr, nullptr);
  TracySourceCallbackRegister(nullptr, nullptr);
  TracySetProgramName("game");
  TracyMemoryDiscard("gpu");
  TracyMemoryDiscardS("gpu", 8);
  TracyCMemoryDiscardS("gpu", 8);
  TracyNoop;
  TracyCBeginSamplingProfiling();
  TracyCEndSamplingProfiling();
  if (tracy::BeginSamplingProfiling()) tracy::EndSamplingProfiling();
}

void memory() {
  TracyAlloc(&blocks[0], 100);
  TracySecureAllocS(&blocks[1], 20, 8);
  TracyAllocN(&blocks[0], 7, "gpu");
  TracySecureAllocNS(&blocks[1], 2, 8, "gpu");
  TracyFree(&blocks[0]);
  TracySecureFree(&blocks[1]);
  TracyFreeNS(&blocks[1], 8, "gpu");
  TracyFree(nullptr);
  unmapped();
}

void fibers() {
  ZoneScopedN("scheduler");
  TracyFiberEnter(kJobs[0]);
  TracyCZoneN(moved, "moved", 1);
  TracyFiberEnterHint(kJobs[1], 1);
  { ZoneScopedN("other"); }
  TracyFiberLeave;
  { ZoneScopedN("between"); }
#ifdef TRACY_ENABLE
  std::thread(c_finish_job, kJobs[0], moved).join();
#endif
}

}  // namespace

int main(int count, char** arguments) {
  const struct {
    const char* name;
    void (*run)();
  } parts[] = {{"zones", zones},      {"series", series},     {"locks", locks},
               {"threads", threads},  {"memory", memory},     {"fibers", fibers},
               {"c_zones", c_zones},  {"c_series", c_series}, {"c_locks", c_locks},
               {"c_memory", c_memory}};
  for (const auto& part : parts) {
    if (count < 2 || std::string(arguments[1]) == part.name) part.run();
  }
}
