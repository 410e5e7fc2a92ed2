// Slow transactions. One is slow if its first step in this process ends late, or if it began with
// an action and updates the screen or fails late.

#include <string.h>

#include "runtime/process.h"
#include "runtime/ring/candidates.h"
#include "runtime/ring/watch.h"

enum { kRows = 512, kRootsPerRow = 8, kEarlyEnds = 4096 };

typedef struct Root {
  uint64_t key;  // Its step's id, or its trace's. 0 if the place is free.
  uint64_t trace_high;
  uint64_t trace_low;
  int64_t start_ns;
  uint32_t site;
} Root;

// An end whose root is not known. It may yet come, from a thread that is drained later.
typedef struct End {
  uint64_t key;
  int64_t time_ns;
} End;

static struct Steps {
  Root roots[kRows][kRootsPerRow];
  End ends[kEarlyEnds];
} steps;
static bool is_used;

static uint64_t spread(uint64_t key) {
  return key * 0x9e3779b97f4a7c15 >> 40;
}

// Returns whether it was slow.
static bool judge(const Root* root, int64_t end_ns) {
  const int64_t limit_ns = tl_rt_process.settings.remote.ring.slow_transaction_ns;
  if (end_ns - root->start_ns <= limit_ns) return false;
  tl_rt_add_candidate((TlCandidate){.record = {.kind = kTlTriggerTransaction,
                                               .time_ns = end_ns,
                                               .duration_ns = end_ns - root->start_ns,
                                               .limit_ns = limit_ns,
                                               .trace_high = root->trace_high,
                                               .trace_low = root->trace_low},
                                    .name = root->site});
  return true;
}

// An action may update the screen many times, so it stays until it is slow or crowded out.
static void add_root(uint64_t key, const TlStepRecord* record, bool ends_once) {
  const Root root = {key, record->trace_high, record->trace_low, record->time_ns, record->site};
  const End* early = &steps.ends[spread(key) % kEarlyEnds];
  if (early->key == key && early->time_ns >= root.start_ns &&
      (judge(&root, early->time_ns) || ends_once)) {
    return;
  }
  Root* const row = steps.roots[spread(key) % kRows];
  Root* place = row;
  for (Root* other = row; other != row + kRootsPerRow && place->key != 0; ++other) {
    if (other->key == 0 || other->start_ns < place->start_ns) place = other;
  }
  *place = root;
}

static void add_end(uint64_t key, int64_t time_ns, bool ends_once) {
  is_used = true;
  Root* const row = steps.roots[spread(key) % kRows];
  for (Root* root = row; root != row + kRootsPerRow; ++root) {
    if (root->key != key || key == 0) continue;
    if (judge(root, time_ns) || ends_once) root->key = 0;
    return;
  }
  steps.ends[spread(key) % kEarlyEnds] = (End){key, time_ns};
}

void tl_rt_start_watching_steps(void) {
  if (is_used) memset(&steps, 0, sizeof steps);
}

void tl_rt_watch_step(const TlStepRecord* record) {
  is_used = true;
  const uint32_t kind = record->kind & kTlStepKindMask;
  if (kind == kTlStepUpdate || kind == kTlStepFailure)
    return add_end(record->trace_low, record->time_ns, false);
  if ((record->kind & kTlStepIsInstant) != 0) return;
  if (record->parent == 0 || kind == kTlStepServe) add_root(record->id, record, true);
  if (kind == kTlStepAction) add_root(record->trace_low, record, false);
}

void tl_rt_watch_step_end(uint64_t id, int64_t time_ns) {
  add_end(id, time_ns, true);
}
