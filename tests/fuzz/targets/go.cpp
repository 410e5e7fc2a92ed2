#include "fuzz/importing.hpp"
#include "fuzz/target.hpp"
#include "go/trace_writer.hpp"

namespace tickline::fuzz {
namespace {

using enum formats::go::Type;
using test::GoTrace;
using test::Lines;
namespace g_status = test::g_status;
namespace p_status = test::p_status;

void schedule(GoTrace& trace) {
  trace.at(10, kGoCreate, {2, Lines{"main.work"}, 0}).at(20, kGoBlock, {"select", Lines{"main.f"}});
  trace.on(2).at(4, kProcStatus, {1, p_status::kIdle}).at(12, kProcStart, {1, 1});
  trace.at(15, kGoStart, {2, 1}).sample(16, 1, 2, {"main.leaf", "main.work"}).end_generation();
  trace.at(30, kProcStatus, {1, p_status::kRunning}).at(31, kGoStatus, {2, 2, g_status::kRunning});
  trace.at(32, kGoStatus, {1, formats::go::kNobody, g_status::kWaiting});
  trace.at(40, kGoUnblock, {1, 1, 0}).at(50, kGoDestroy).at(60, kGoStart, {1, 2});
  trace.at(70, kGoStop, {"preempted", 0}).at(80, kProcStop);
}

void call_the_system(GoTrace& trace) {
  trace.at(10, kGoSyscallBegin, {1, Lines{"main.main"}}).at(20, kGoSyscallEnd);
  trace.at(30, kGoSyscallBegin, {2, 0}).at(35, kGoSyscallEndBlocked);
  trace.on(2).at(40, kProcSteal, {0, 3, 1}).at(50, kProcStart, {0, 4}).at(60, kGoStart, {1, 1});
  trace.on(9).at(70, kGoCreateSyscall, {5}).at(80, kGoDestroySyscall);
}

void switch_goroutines(GoTrace& trace) {
  trace.at(5, kGoStatusStack, {3, 0, g_status::kWaiting, Lines{"select", "main.idle"}});
  trace.at(10, kGoCreateBlocked, {2, Lines{"iter.Pull"}, 0}).at(20, kGoSwitch, {2, 1});
  trace.at(30, kGoSwitchDestroy, {1, 1}).at(40, kGoDestroy);
}

void collect(GoTrace& trace) {
  trace.at(10, kGcBegin, {4, 0}).at(20, kStwBegin, {"GC sweep termination", 0}).at(30, kStwEnd);
  trace.at(32, kGoLabel, {"GC (dedicated)"}).at(34, kHeapAlloc, {5}).at(40, kAssistBegin, {0});
  trace.at(42, kSweepBegin, {0}).end_generation();
  trace.start(50, 2).at(60, kGcActive, {5}).at(61, kAssistActive, {1}).at(62, kSweepActive, {0});
  trace.at(70, kSweepEnd, {0, 0}).at(80, kAssistEnd).at(90, kGcEnd, {6});
}

void annotate(GoTrace& trace) {
  trace.at(10, kTaskBegin, {1, 0, "order", 0}).at(11, kTaskBegin, {2, 1, "payment", 0});
  trace.at(20, kRegionBegin, {1, "(a)outer", Lines{"main.serve"}}).end_generation();
  trace.start(30).at(40, kRegionBegin, {0, "inner", 0}).at(45, kLog, {2, "card", "paid", 0});
  trace.at(50, kRegionEnd, {0, "inner", 0}).at(70, kTaskEnd, {1, 0}).at(80, kGoDestroy);
}

}  // namespace

bool parse(std::string_view input) {
  return import_bytes(input);
}

std::vector<std::string> seeds() {
  std::vector<std::string> all;
  for (const int version : {23, 26}) {
    for (const auto story : {schedule, call_the_system, switch_goroutines, collect, annotate}) {
      GoTrace trace(version);
      story(trace.start(0, 2));
      all.push_back(trace.end_generation().bytes());
    }
  }
  return all;
}

}  // namespace tickline::fuzz
