#include "runtime/ring/watch.h"

#include <string.h>

#include "runtime/process.h"
#include "runtime/ring/candidates.h"

enum { kMaxSets = 64, kWaitingMarks = 64 };

// One end of a frame, until the other comes. That may be from another thread, and so earlier.
typedef struct Mark {
  uint64_t ordinal;
  int64_t time_ns;
  enum { kNoMark, kStart, kEnd } edge;
} Mark;

typedef struct FrameSet {
  uint32_t id;
  int64_t budget_ns;
  Mark marks[kWaitingMarks];
} FrameSet;

static FrameSet sets[kMaxSets];
static size_t set_count;

static FrameSet* find_set(uint32_t id) {
  for (size_t index = 0; index < set_count; ++index) {
    if (sets[index].id == id) return &sets[index];
  }
  return NULL;
}

static void set_budget(const TlLimitRecord* record) {
  FrameSet* set = find_set(record->definition);
  if (set == NULL && set_count < kMaxSets) {
    set = &sets[set_count++];
    *set = (FrameSet){.id = record->definition};
  }
  if (set != NULL) set->budget_ns = record->duration_ns;
}

static void add_mark(FrameSet* set, Mark mark) {
  Mark* waiting = &set->marks[mark.ordinal % kWaitingMarks];
  if (waiting->edge == kNoMark || waiting->edge == mark.edge || waiting->ordinal != mark.ordinal) {
    *waiting = mark;
    return;
  }
  const int64_t start_ns = mark.edge == kStart ? mark.time_ns : waiting->time_ns;
  const int64_t end_ns = mark.edge == kStart ? waiting->time_ns : mark.time_ns;
  waiting->edge = kNoMark;
  if (set->budget_ns <= 0 || end_ns - start_ns <= set->budget_ns) return;
  tl_rt_add_candidate((TlCandidate){.record = {.kind = kTlTriggerFrame,
                                               .time_ns = end_ns,
                                               .duration_ns = end_ns - start_ns,
                                               .limit_ns = set->budget_ns},
                                    .name = set->id});
}

static void watch_frame(const TlFrameRecord* record) {
  FrameSet* set = find_set(record->set);
  if (set == NULL) return;
  if (record->edge == kTlFrameBoundary && record->ordinal != 0)
    add_mark(set, (Mark){record->ordinal - 1, record->time_ns, kEnd});
  add_mark(set,
           (Mark){record->ordinal, record->time_ns, record->edge == kTlFrameEnd ? kEnd : kStart});
}

static void watch_trigger(const TlTriggerRecord* record) {
  if (record->kind == kTlTriggerHold || record->kind == kTlTriggerRelease)
    return tl_rt_note_hold(record->time_ns, record->kind == kTlTriggerHold);
  // The other kinds are the ring's own reasons.
  if (record->kind == kTlTriggerCall || record->kind == kTlTriggerCrash ||
      record->kind == kTlTriggerExit) {
    tl_rt_add_candidate((TlCandidate){.record = *record, .is_recorded = true});
  }
}

static int64_t time_of_ticks(const TlBatchFrame* frame, uint64_t ticks) {
  if (ticks >= frame->to.ticks || frame->to.ticks == frame->from.ticks) return frame->to.time_ns;
  const double ns_per_tick = (double)(frame->to.time_ns - frame->from.time_ns) /
                             (double)(frame->to.ticks - frame->from.ticks);
  return frame->to.time_ns - (int64_t)((double)(frame->to.ticks - ticks) * ns_per_tick);
}

// Returns false for an explicit time that is out of all reason, which sums could overflow with.
static bool make_real(int64_t* time_ns, const TlBatchFrame* frame, uint64_t ticks) {
  if (*time_ns == kTlTimeOfWord) *time_ns = time_of_ticks(frame, ticks);
  if (*time_ns > frame->to.time_ns + INT64_C(60000000000)) return false;
  return *time_ns > INT64_MIN / 4;
}

void tl_rt_start_watching(void) {
  set_count = 0;
  tl_rt_start_watching_loops();
  tl_rt_start_watching_steps();
}

void tl_rt_watch_record(const TlBatchFrame* frame, uint32_t type, const uint64_t* payload,
                        uint64_t ticks) {
  const TlRingSettings* settings = &tl_rt_process.settings.remote.ring;
  union {
    TlLimitRecord limit;
    TlFrameRecord frame;
    TlLoopRecord loop;
    TlStepRecord step;
    TlStepEndRecord end;
    TlTriggerRecord trigger;
  } as;
  if (type == kTlRecordFrameBudget && (settings->save_on & TL_SAVE_ON_HITCH) != 0) {
    set_budget(memcpy(&as, payload, sizeof as.limit));
  } else if (type == kTlRecordFrame) {
    memcpy(&as, payload, sizeof as.frame);
    if (make_real(&as.frame.time_ns, frame, ticks)) watch_frame(&as.frame);
  } else if (type == kTlRecordLoop && (settings->save_on & TL_SAVE_ON_UNDERRUN) != 0) {
    memcpy(&as, payload, sizeof as.loop);
    if (make_real(&as.loop.time_ns, frame, ticks)) tl_rt_watch_loop(&as.loop);
  } else if (type == kTlRecordStep && settings->slow_transaction_ns != 0) {
    memcpy(&as, payload, sizeof as.step);
    if (make_real(&as.step.time_ns, frame, ticks)) tl_rt_watch_step(&as.step);
  } else if (type == kTlRecordStepEnd && settings->slow_transaction_ns != 0) {
    memcpy(&as, payload, sizeof as.end);
    if (make_real(&as.end.time_ns, frame, ticks)) tl_rt_watch_step_end(as.end.id, as.end.time_ns);
  } else if (type == kTlRecordTrigger) {
    memcpy(&as, payload, sizeof as.trigger);
    if (make_real(&as.trigger.time_ns, frame, ticks)) watch_trigger(&as.trigger);
  } else if (type == kTlRecordPause) {
    tl_rt_note_pause(time_of_ticks(frame, payload[0]), time_of_ticks(frame, ticks));
  } else if (type == kTlRecordDrops) {
    tl_rt_cool_loops();
  }
}
