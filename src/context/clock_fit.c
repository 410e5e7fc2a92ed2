#include "context/clock_fit.h"

#include <string.h>

// Ten times what two crystals differ by, and twice what a time daemon may slew each.
static const double kMaxDrift = 2e-3;
static const double kUsualDrift = 1e-4;
// The most by which a rate is taken to change, unless the exchanges prove more.
static const double kMaxWander = 2e-5;
static const int64_t kMaxTimeNs = (INT64_C(1) << 61) - 1;  // Sums of four stay in range.

enum {
  kSearchSteps = 44,  // Enough for a microsecond in a year.
  kTriedDrifts = 33,
  // The spacing of this many tightest bounds tells how far the very tightest may be from the truth.
  kSpacedBounds = 7,
  kFewestToJudge = 4,
};

// A bound on the offset, turned so that lower is tighter in either direction.
typedef struct Bound {
  double time_ns;
  double height_ns;
} Bound;

typedef struct Side {
  uint32_t count;
  double sign;  // 1 for the way out, which bounds the offset from above.
  Bound bounds[kTlClockFitKept + 1];
} Side;

typedef struct Sides {
  Side out;
  Side back;
  double reach_ns;  // The bounds' times lie within plus and minus this.
} Sides;

static double lesser(double a, double b) {
  return a < b ? a : b;
}

static double greater(double a, double b) {
  return a > b ? a : b;
}

static int64_t to_ns(double value) {
  return (int64_t)greater(lesser(value, (double)kMaxTimeNs), (double)-kMaxTimeNs);
}

static int64_t time_of(const TlExchange* exchange, bool is_out) {
  return is_out ? exchange->sent_ns : exchange->returned_ns;
}

static int64_t offset_of(const TlExchange* exchange, bool is_out) {
  return (is_out ? exchange->received_ns : exchange->answered_ns) - time_of(exchange, is_out);
}

// Whole numbers are subtracted first, since a double cannot hold a clock's time to the nanosecond.
static void load_side(Side* side, const TlQuickExchanges* quick, bool is_out, int64_t time_ns,
                      int64_t offset_ns) {
  side->count = quick->count;
  side->sign = is_out ? 1 : -1;
  for (uint32_t at = 0; at < quick->count; ++at) {
    const TlExchange* exchange = &quick->kept[at];
    side->bounds[at] = (Bound){(double)(time_of(exchange, is_out) - time_ns),
                               side->sign * (double)(offset_of(exchange, is_out) - offset_ns)};
  }
}

// Its height above the line through its neighbours, which needs no knowledge of the drift.
static uint32_t loosest_inner_bound(const TlQuickExchanges* quick, bool is_out) {
  Side side;
  load_side(&side, quick, is_out, time_of(quick->kept, is_out), offset_of(quick->kept, is_out));
  uint32_t loosest = 1;
  double most_ns = 0;
  for (uint32_t at = 1; at + 1 < side.count; ++at) {
    const Bound left = side.bounds[at - 1];
    const Bound right = side.bounds[at + 1];
    const double share =
        (side.bounds[at].time_ns - left.time_ns) / greater(right.time_ns - left.time_ns, 1);
    const double above_ns =
        side.bounds[at].height_ns - left.height_ns - share * (right.height_ns - left.height_ns);
    if (at == 1 || above_ns > most_ns) {
      loosest = at;
      most_ns = above_ns;
    }
  }
  return loosest;
}

static void keep(TlQuickExchanges* quick, const TlExchange* exchange, bool is_out) {
  TlExchange* kept = quick->kept;
  uint32_t place = 0;
  for (; place < quick->count && time_of(&kept[place], is_out) <= time_of(exchange, is_out);
       ++place) {
    if (memcmp(&kept[place], exchange, sizeof *exchange) == 0) return;
  }
  memmove(kept + place + 1, kept + place, (quick->count - place) * sizeof *kept);
  kept[place] = *exchange;
  if (++quick->count <= kTlClockFitKept) return;
  place = loosest_inner_bound(quick, is_out);
  --quick->count;
  memmove(kept + place, kept + place + 1, (quick->count - place) * sizeof *kept);
}

static double detrended(const Side* side, uint32_t at, double drift) {
  return side->bounds[at].height_ns - side->sign * drift * side->bounds[at].time_ns;
}

static double tightest(const Side* side, double drift) {
  double least_ns = detrended(side, 0, drift);
  for (uint32_t at = 1; at < side->count; ++at) {
    least_ns = lesser(least_ns, detrended(side, at, drift));
  }
  return least_ns;
}

// The least round trip, if this were the drift. It is concave in the drift.
static double margin(const Sides* sides, double drift) {
  return tightest(&sides->out, drift) + tightest(&sides->back, drift);
}

static double midway(const Sides* sides, double drift) {
  return (tightest(&sides->out, drift) - tightest(&sides->back, drift)) / 2;
}

static double drift_of_widest_margin(const Sides* sides) {
  double low = -kMaxDrift;
  double high = kMaxDrift;
  for (int step = 0; step < kSearchSteps; ++step) {
    const double middle = (low + high) / 2;
    const double nudge = (high - low) / 64;
    if (margin(sides, middle - nudge) < margin(sides, middle + nudge)) {
      low = middle - nudge;
    } else {
      high = middle + nudge;
    }
  }
  return (low + high) / 2;
}

// The drift nearest to `outside` whose margin is at least this.
static double last_drift_with(const Sides* sides, double least_ns, double inside, double outside) {
  if (margin(sides, outside) >= least_ns) return outside;
  for (int step = 0; step < kSearchSteps; ++step) {
    const double middle = (inside + outside) / 2;
    *(margin(sides, middle) >= least_ns ? &inside : &outside) = middle;
  }
  return inside;
}

// By how much queueing may still have loosened a side's tightest bound.
static double doubt_ns(const Side* side, double drift) {
  double lowest_ns[kSpacedBounds + 1];
  uint32_t count = 0;
  for (uint32_t at = 0; at < side->count; ++at) {
    uint32_t place = count;
    const double height_ns = detrended(side, at, drift);
    for (; place > 0 && lowest_ns[place - 1] > height_ns; --place) {
      lowest_ns[place] = lowest_ns[place - 1];
    }
    lowest_ns[place] = height_ns;
    if (count < kSpacedBounds) ++count;
  }
  if (count < kFewestToJudge) return (double)kMaxTimeNs;
  // The drift was chosen to level two of them. Few spacings are a poor guide, so they count more.
  const double spacings = count - 2;
  return (lowest_ns[count - 1] - lowest_ns[0]) / spacings * (2 + 6 / spacings);
}

// The lines that fit: those that leave a round trip of at least `least_ns` between the sides.
typedef struct Band {
  double least_ns;
  double low_drift;
  double high_drift;
} Band;

// No round trip is shorter than 0, which makes the band a certain one when there is much doubt.
static Band band_within(const Sides* sides, double widest_drift, double doubts_ns) {
  const double widest_ns = margin(sides, widest_drift);
  const double least_ns = lesser(widest_ns, greater(widest_ns - doubts_ns, 0));
  return (Band){least_ns, last_drift_with(sides, least_ns, widest_drift, -kMaxDrift),
                last_drift_with(sides, least_ns, widest_drift, kMaxDrift)};
}

// Two or three exchanges cannot bound the error, but their round trips hint at the jitter.
static double hinted_doubts_ns(const TlQuickExchanges* quick) {
  double spread_ns = 0;
  for (uint32_t at = 1; at < quick->count; ++at) {
    const double change_ns = (double)tl_exchange_round_trip_ns(&quick->kept[at]) -
                             (double)tl_exchange_round_trip_ns(&quick->kept[at - 1]);
    spread_ns += greater(change_ns, -change_ns);
  }
  return kFewestToJudge * spread_ns;
}

static double tried_drift(const Band* band, int number) {
  return band->low_drift + (band->high_drift - band->low_drift) * number / (kTriedDrifts - 1);
}

// Weighs each drift by its margin and by how usual it is, so that a few close exchanges do not
// produce a wild one.
static double likely_drift(const Sides* sides, const Band* band, double widest_drift) {
  double sum = 0;
  double total_weight = 0;
  for (int number = 0; number < kTriedDrifts; ++number) {
    const double drift = tried_drift(band, number);
    const double room_ns = greater(margin(sides, drift) - band->least_ns, 0);
    const double squared = room_ns * room_ns;
    const double oddness = drift / kUsualDrift;
    const double weight = squared * squared * squared / (1 + oddness * oddness);
    sum += weight * drift;
    total_weight += weight;
  }
  return total_weight > 0 ? sum / total_weight : widest_drift;
}

// The farthest that a line of the band with this drift gets from the chosen line.
static double farthest_ns(const Sides* sides, const Band* band, double drift, double chosen_drift) {
  const double shift_ns = midway(sides, drift) - midway(sides, chosen_drift);
  const double tilt_ns = (drift - chosen_drift) * sides->reach_ns;
  return greater(shift_ns, -shift_ns) + greater(tilt_ns, -tilt_ns) +
         (margin(sides, drift) - band->least_ns) / 2;
}

static double least_round_trip_ns(const TlQuickExchanges* quick, double drift) {
  double least_ns = (double)kMaxTimeNs;
  for (const TlExchange* each = quick->kept; each < quick->kept + quick->count; ++each) {
    least_ns = lesser(least_ns, (double)tl_exchange_round_trip_ns(each) +
                                    drift * (double)(each->returned_ns - each->sent_ns));
  }
  return least_ns;
}

// A rate that changes bends the offset, and so narrows the margin below any one round trip.
static double bend_ns(const TlClockFit* fit, const Sides* sides, double widest_drift) {
  const double widest_ns = margin(sides, widest_drift);
  const double round_trip_ns = lesser(least_round_trip_ns(&fit->out, widest_drift),
                                      least_round_trip_ns(&fit->back, widest_drift));
  const double suspected_ns = greater(round_trip_ns - widest_ns, 0) / 2;
  return widest_ns < 0 ? suspected_ns : lesser(suspected_ns, kMaxWander * sides->reach_ns);
}

int64_t tl_exchange_round_trip_ns(const TlExchange* exchange) {
  return exchange->returned_ns - exchange->sent_ns -
         (exchange->answered_ns - exchange->received_ns);
}

bool tl_exchange_is_possible(const TlExchange* exchange) {
  if (exchange->sent_ns < -kMaxTimeNs || exchange->returned_ns > kMaxTimeNs ||
      exchange->received_ns < -kMaxTimeNs || exchange->answered_ns > kMaxTimeNs ||
      exchange->returned_ns < exchange->sent_ns || exchange->answered_ns < exchange->received_ns) {
    return false;
  }
  const double held_ns = (double)(exchange->answered_ns - exchange->received_ns);
  return (double)tl_exchange_round_trip_ns(exchange) >= -kMaxDrift * held_ns;
}

void tl_clock_fit_add(TlClockFit* fit, const TlExchange* exchange) {
  keep(&fit->out, exchange, true);
  keep(&fit->back, exchange, false);
}

static void forget(TlQuickExchanges* quick, int64_t before_ns) {
  uint32_t count = 0;
  for (uint32_t at = 0; at < quick->count; ++at) {
    if (quick->kept[at].sent_ns >= before_ns) quick->kept[count++] = quick->kept[at];
  }
  quick->count = count;
}

void tl_clock_fit_forget(TlClockFit* fit, int64_t before_ns) {
  forget(&fit->out, before_ns);
  forget(&fit->back, before_ns);
}

bool tl_clock_fit_solve(const TlClockFit* fit, TlClockLine* line) {
  if (fit->out.count == 0 || fit->back.count == 0) return false;
  const int64_t first_ns = fit->out.kept[0].sent_ns;
  const int64_t reach_ns = (fit->back.kept[fit->back.count - 1].returned_ns - first_ns) / 2;
  const int64_t reference_ns = first_ns + reach_ns;
  const int64_t base_ns = offset_of(fit->out.kept, true);
  Sides sides;
  sides.reach_ns = greater((double)reach_ns, 0);
  load_side(&sides.out, &fit->out, true, reference_ns, base_ns);
  load_side(&sides.back, &fit->back, false, reference_ns, base_ns);

  const double widest_drift = drift_of_widest_margin(&sides);
  const Band band =
      band_within(&sides, widest_drift,
                  doubt_ns(&sides.out, widest_drift) + doubt_ns(&sides.back, widest_drift));
  const Band likely = fit->out.count > 1 && fit->out.count < kFewestToJudge
                          ? band_within(&sides, widest_drift, hinted_doubts_ns(&fit->out))
                          : band;
  const double drift = likely_drift(&sides, &likely, widest_drift);
  double error_ns = farthest_ns(&sides, &band, widest_drift, drift);
  for (int number = 0; number < kTriedDrifts; ++number) {
    error_ns = greater(error_ns, farthest_ns(&sides, &band, tried_drift(&band, number), drift));
  }
  *line = (TlClockLine){reference_ns, base_ns + to_ns(midway(&sides, drift)), drift,
                        to_ns(error_ns + bend_ns(fit, &sides, widest_drift)) + 1};
  return true;
}

int64_t tl_clock_line_to_answerer(const TlClockLine* line, int64_t asker_ns) {
  const int64_t drifted_ns = to_ns((double)(asker_ns - line->reference_ns) * line->drift);
  // Wraps rather than overflows, whatever the other side has claimed.
  return (int64_t)((uint64_t)asker_ns + (uint64_t)line->offset_ns + (uint64_t)drifted_ns);
}
