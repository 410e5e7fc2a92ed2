#include "runtime/http/servers.h"

#include <string.h>

#include "runtime/platform/platform.h"

enum {
  kKnownServers = 16,
  kRecentRoundTrips = 4,
  // A new server gets a few probes at once, and later ones are earned by requests.
  kFirstProbes = 8,
  kRequestsPerProbe = 8,
  kMostProbesInARow = 4,
  kEagerSolves = 16,
  kDriftOneIn = 10000,  // What a line may lose in the time since its last exchange.
};

static const int64_t kGoodEnoughNs = 500000;
static const int64_t kRememberNs = INT64_C(600000000000);  // Rates change over longer times.
static const int64_t kSolveEveryNs = 100000000;

// The machines behind one name each get their own.
typedef struct Server {
  uint32_t name;
  uint64_t clock;
  uint64_t own_clock;
  int64_t heard_ns;
  int64_t solved_ns;
  uint64_t exchanges;
  uint64_t round_trips;
  int64_t round_trips_ns[kRecentRoundTrips];
  uint32_t probe_credit;
  uint32_t probes_in_a_row;
  TlClockLine line;
  TlClockFit fit;
} Server;

static Server servers[kKnownServers];
static uint32_t server_count;
static TlMutex mutex;
static TlOnce guard_forks_once;

static void take_mutex(void) {
  tl_rt_lock(&mutex);
}

static void unlock(void) {
  tl_rt_unlock(&mutex);
}

static void guard_forks(void) {
  tl_rt_around_fork(take_mutex, unlock);
}

static void lock(void) {
  tl_rt_run_once(&guard_forks_once, guard_forks);
  take_mutex();
}

static Server* latest_named(uint32_t name) {
  const uint64_t own_clock = tl_rt_clock_identity();
  Server* latest = NULL;
  for (Server* each = servers; each < servers + server_count; ++each) {
    if (each->name != name || each->own_clock != own_clock) continue;
    if (latest == NULL || each->heard_ns > latest->heard_ns) latest = each;
  }
  return latest;
}

static Server* find_or_replace(uint32_t name, uint64_t clock) {
  const uint64_t own_clock = tl_rt_clock_identity();
  Server* stalest = servers;
  for (Server* each = servers; each < servers + server_count; ++each) {
    if (each->name == name && each->clock == clock && each->own_clock == own_clock) return each;
    if (each->heard_ns < stalest->heard_ns) stalest = each;
  }
  // Else a name with many machines behind it would be probed without end.
  const bool is_new = server_count < kKnownServers && latest_named(name) == NULL;
  Server* server = server_count < kKnownServers ? &servers[server_count++] : stalest;
  memset(server, 0, sizeof *server);
  server->name = name;
  server->clock = clock;
  server->own_clock = own_clock;
  server->probe_credit = is_new ? kFirstProbes * kRequestsPerProbe : 0;
  return server;
}

// The least of the last few, as a request's own size and a waking radio lengthen some.
static int64_t recent_round_trip_ns(const Server* server) {
  int64_t least_ns = server->round_trips_ns[0];
  for (uint64_t at = 1; at < kRecentRoundTrips && at < server->round_trips; ++at) {
    if (server->round_trips_ns[at] < least_ns) least_ns = server->round_trips_ns[at];
  }
  return least_ns;
}

// A download can only show that the way is shorter than was thought. Else a few large replies would
// make a near client look far.
static void note_round_trip(Server* server, int64_t round_trip_ns, TlExchangeKind kind) {
  if (kind == kTlDownloadExchange && server->round_trips != 0 &&
      round_trip_ns >= recent_round_trip_ns(server)) {
    return;
  }
  server->round_trips_ns[server->round_trips++ % kRecentRoundTrips] = round_trip_ns;
}

bool tl_rt_view_server(uint32_t server, int64_t now_ns, TlServerView* view) {
  lock();
  const Server* known = latest_named(server);
  if (known != NULL) {
    *view = (TlServerView){known->clock, tl_clock_line_to_answerer(&known->line, now_ns),
                           known->line.error_ns + (now_ns - known->solved_ns) / kDriftOneIn,
                           recent_round_trip_ns(known)};
  }
  unlock();
  return known != NULL;
}

void tl_rt_note_exchange(uint32_t server, uint64_t clock, const TlExchange* exchange,
                         TlExchangeKind kind) {
  lock();
  Server* known = find_or_replace(server, clock);
  known->heard_ns = exchange->returned_ns;
  ++known->exchanges;
  note_round_trip(known, tl_exchange_round_trip_ns(exchange), kind);
  if (kind != kTlProbeExchange) {
    known->probes_in_a_row = 0;
    if (known->probe_credit < kFirstProbes * kRequestsPerProbe) ++known->probe_credit;
  }
  tl_clock_fit_add(&known->fit, exchange);
  if (known->exchanges <= kEagerSolves || known->heard_ns - known->solved_ns >= kSolveEveryNs) {
    tl_clock_fit_forget(&known->fit, exchange->sent_ns - kRememberNs);
    if (tl_clock_fit_solve(&known->fit, &known->line)) known->solved_ns = known->heard_ns;
  }
  unlock();
}

bool tl_rt_claim_probe(uint32_t server) {
  lock();
  Server* known = latest_named(server);
  const bool is_due = known != NULL && known->line.error_ns > kGoodEnoughNs &&
                      known->probe_credit >= kRequestsPerProbe &&
                      known->probes_in_a_row < kMostProbesInARow;
  if (is_due) {
    known->probe_credit -= kRequestsPerProbe;
    ++known->probes_in_a_row;
  }
  unlock();
  return is_due;
}
