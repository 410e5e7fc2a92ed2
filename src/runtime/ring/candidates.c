#include "runtime/ring/candidates.h"

#include <stddef.h>

enum { kMaxCandidates = 256, kMaxEdges = 64 };

typedef struct Edge {
  int64_t time_ns;
  bool is_held;
} Edge;

static struct Candidates {
  size_t count;
  TlCandidate list[kMaxCandidates];
  uint64_t edge_count;
  Edge edges[kMaxEdges];  // The last that were noted.
  int64_t pause_start_ns;
  int64_t pause_end_ns;
} state;

// The latest edge up to this time.
static Edge edge_before(int64_t time_ns) {
  Edge latest = {INT64_MIN, false};
  for (uint64_t index = 0; index < state.edge_count && index < kMaxEdges; ++index) {
    const Edge edge = state.edges[index];
    if (edge.time_ns <= time_ns && edge.time_ns >= latest.time_ns) latest = edge;
  }
  return latest;
}

// A call was held off where it was made, and nothing holds off a crash or the exit.
static bool is_excused(const TlTriggerRecord* trigger) {
  if (trigger->kind < kTlTriggerFrame || trigger->kind > kTlTriggerTransaction) return false;
  const int64_t start_ns = trigger->time_ns - trigger->duration_ns;
  const Edge edge = edge_before(trigger->time_ns);
  return edge.is_held || edge.time_ns > start_ns ||
         (trigger->kind == kTlTriggerUnderrun && state.pause_end_ns > start_ns &&
          state.pause_start_ns < trigger->time_ns);
}

void tl_rt_start_candidates(void) {
  state.count = state.edge_count = 0;
  state.pause_start_ns = state.pause_end_ns = INT64_MIN;
}

void tl_rt_add_candidate(TlCandidate candidate) {
  if (state.count < kMaxCandidates) {
    state.list[state.count++] = candidate;
    return;
  }
  // Each kind has a last place, so that a flood of one crowds out no other.
  state.list[kMaxCandidates - 1 - candidate.record.kind] = candidate;
}

bool tl_rt_take_candidate(TlCandidate* candidate) {
  while (state.count != 0) {
    TlCandidate* earliest = state.list;
    for (TlCandidate* other = state.list; other != state.list + state.count; ++other) {
      if (other->record.time_ns < earliest->record.time_ns) earliest = other;
    }
    *candidate = *earliest;
    *earliest = state.list[--state.count];
    if (!is_excused(&candidate->record)) return true;
  }
  return false;
}

void tl_rt_note_hold(int64_t time_ns, bool is_held) {
  state.edges[state.edge_count++ % kMaxEdges] = (Edge){time_ns, is_held};
}

void tl_rt_confirm_hold(int64_t time_ns, bool is_held) {
  const Edge latest = edge_before(INT64_MAX);
  if (latest.time_ns < time_ns && latest.is_held != is_held) tl_rt_note_hold(time_ns, is_held);
}

void tl_rt_note_pause(int64_t start_ns, int64_t end_ns) {
  state.pause_start_ns = start_ns;
  state.pause_end_ns = end_ns;
}
