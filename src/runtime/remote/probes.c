#include "runtime/remote/probes.h"

#include "runtime/http/link.h"
#include "runtime/platform/platform.h"
#include "runtime/remote/outbox.h"

enum { kProbesInFirstBursts = 8, kProbesInLaterBursts = 4, kFirstBursts = 8, kQuietBytes = 2048 };
// The pause after a burst grows by half each time, as the drift becomes known.
static const int64_t kFirstPauseNs = 200000000;
static const int64_t kLongestPauseNs = 60000000000;
// A program that is never quiet is probed all the same after this, and the fit weighs the delays.
static const int64_t kPatienceNs = 2000000000;

static struct Probes {
  uint64_t asker;
  uint64_t answerer;
  uint32_t bursts;
  uint32_t answers;
  uint32_t left_in_burst;
  bool is_in_flight;
  bool is_overdue;
  int64_t sent_ns;
  int64_t pause_ns;
  int64_t due_ns;  // On the system's clock.
} probes;

static bool may_probe(const TlStreamPart* part) {
  if (tl_rt_link_is_idle() || !tl_rt_part_has_room(part)) return false;
  return probes.is_overdue ||
         (tl_rt_link_allows_probe() && tl_rt_outbox_held_bytes() <= kQuietBytes);
}

static void add_probe(TlStreamPart* part) {
  --probes.left_in_burst;
  probes.is_in_flight = true;
  TlPacketWriter packet = tl_rt_part_begin_packet(part, kTlPacketProbe);
  tl_rt_part_end_packet(part, &packet);
  probes.sent_ns = tl_rt_monotonic_ns();
}

void tl_rt_start_probes(void) {
  probes = (struct Probes){0};
}

void tl_rt_probe_recorder(uint64_t clock_identity) {
  // It may be a new recorder, whose capture has no probes yet.
  probes = (struct Probes){.answerer = clock_identity};
}

void tl_rt_probe_after_traffic(TlStreamPart* part, int64_t now_ns) {
  if (probes.is_in_flight) return;
  const uint64_t asker = tl_rt_clock_identity();
  if (asker != probes.asker) {
    probes = (struct Probes){
        .asker = asker, .answerer = probes.answerer, .pause_ns = kFirstPauseNs, .due_ns = now_ns};
  }
  if (asker == probes.answerer || now_ns < probes.due_ns) return;
  probes.is_overdue = now_ns - probes.due_ns > kPatienceNs + probes.pause_ns;
  if (!may_probe(part)) return;
  probes.left_in_burst =
      probes.bursts++ < kFirstBursts ? kProbesInFirstBursts : kProbesInLaterBursts;
  probes.due_ns = now_ns + probes.pause_ns;
  probes.pause_ns += probes.pause_ns / 2;
  if (probes.pause_ns > kLongestPauseNs) probes.pause_ns = kLongestPauseNs;
  add_probe(part);
}

void tl_rt_take_probe_answer(TlStreamPart* part, TlPacketReader answer, int64_t returned_ns) {
  if (!probes.is_in_flight) return;
  probes.is_in_flight = false;
  if (tl_rt_clock_identity() != probes.asker || !tl_rt_part_has_room(part)) return;
  ++probes.answers;
  probes.answerer = tl_rt_take_number(&answer);
  TlPacketWriter packet = tl_rt_part_begin_packet(part, kTlPacketProbeResult);
  tl_rt_put_number(&packet, probes.asker);
  tl_rt_put_signed(&packet, probes.sent_ns);
  tl_rt_put_signed(&packet, returned_ns - probes.sent_ns);
  tl_rt_part_end_packet(part, &packet);
  if (probes.left_in_burst != 0 && may_probe(part)) add_probe(part);
}

bool tl_rt_awaits_probe(uint32_t wanted_answers) {
  return probes.is_in_flight && probes.answers < wanted_answers;
}
