#include "model/words.hpp"

#include <initializer_list>

namespace tickline {
namespace {

// A number that a capture should not hold gets the first word.
const char* word(std::size_t number, std::initializer_list<const char*> words) {
  return words.begin()[number < words.size() ? number : 0];
}

}  // namespace

const char* kind_name(TrackKind kind) {
  return word(raw(kind), {"thread", "overflow", "explicit", "async", "gpu", "processor",
                          "goroutine", "fiber", "steps"});
}

const char* unit_name(PlotUnit unit) {
  return word(raw(unit), {"number", "hex", "bytes", "percent", "ns", "timecode"});
}

const char* kind_name(PlotKind kind) {
  return word(raw(kind),
              {"plot", "counter", "accumulator", "memory", "time", "calls", "pool", "processors"});
}

const char* kind_name(PauseKind kind) {
  return word(raw(kind), {"stw", "background", "assist", "sweep"});
}

const char* role_name(SiteRole role) {
  return word(raw(role), {"work", "idle", "stall", "pause"});
}

const char* action_name(LockAction action) {
  return word(raw(action), {"wait", "failed_wait", "timed_out_wait", "hold", "notify"});
}

const char* step_name(LoopStep step) {
  return word(raw(step), {"cycle", "latency", "underrun"});
}

const char* state_name(ThreadState state) {
  return word(raw(state), {"running", "preempted", "sleeping", "syscall"});
}

const char* severity_name(Severity severity) {
  return word(raw(severity), {"debug", "info", "warning", "error"});
}

const char* reason_name(GapReason reason) {
  return word(raw(reason), {"overflow", "signal", "paused", "damaged", "not_received"});
}

}  // namespace tickline
