#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "context/clock_fit.h"
#include "record/clocks/clock_network.hpp"
#include "store/clock_mapping.hpp"
#include "support/memory_sink.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

constexpr Nanos kMs = 1'000'000;
constexpr Nanos kSecond = 1000 * kMs;
constexpr Nanos kHour = 3600 * kSecond;

struct TrueClock {
  std::uint64_t identity = 0;
  Nanos offset_ns = 0;
  double drift = 0;

  Nanos at(Nanos true_ns) const {
    return true_ns + offset_ns + std::llround(static_cast<double>(true_ns) * drift);
  }
};

struct Path {
  Nanos base_ns = 20 * kMs;
  Nanos out_jitter_ns = 0;
  Nanos back_jitter_ns = 0;
};

ClockProbe probe_at(Nanos true_ns, const TrueClock& asker, const TrueClock& answerer,
                    const Path& path, Dice& dice) {
  const Nanos received_ns = true_ns + path.base_ns + dice.between(0, path.out_jitter_ns);
  const Nanos answered_ns = received_ns + dice.between(0, 5 * kMs);
  const Nanos returned_ns = answered_ns + path.base_ns + dice.between(0, path.back_jitter_ns);
  return {asker.identity,           answerer.identity,        asker.at(true_ns),
          answerer.at(received_ns), answerer.at(answered_ns), asker.at(returned_ns)};
}

TlExchange exchange_of(const ClockProbe& probe) {
  return {probe.sent_ns, probe.received_ns, probe.answered_ns, probe.returned_ns};
}

TlClockLine fit_of(const std::vector<TlExchange>& exchanges) {
  TlClockFit fit{};
  for (const TlExchange& exchange : exchanges) tl_clock_fit_add(&fit, &exchange);
  TlClockLine line{};
  EXPECT_TRUE(tl_clock_fit_solve(&fit, &line));
  return line;
}

Nanos error_at(Nanos true_ns, const TlClockLine& line, const TrueClock& asker,
               const TrueClock& answerer) {
  return std::abs(tl_clock_line_to_answerer(&line, asker.at(true_ns)) - answerer.at(true_ns));
}

TEST(ClockFit, TwoProbesGiveTheOffsetAndTheDrift) {
  const TlClockLine line = fit_of({{0, 1050 * kMs, 1050 * kMs, 100 * kMs},
                                   {10000 * kMs, 11051 * kMs, 11051 * kMs, 10100 * kMs}});
  EXPECT_NEAR(tl_clock_line_to_answerer(&line, 5050 * kMs) - 5050 * kMs, 1000.5 * kMs, 20'000);
  EXPECT_NEAR(line.drift, 100e-6, 5e-6);
}

TEST(ClockFit, OneProbeIsGoodToHalfItsRoundTripAndShowsNoDrift) {
  const TlClockLine line = fit_of({{0, kHour + 30 * kMs, kHour + 31 * kMs, 41 * kMs}});
  EXPECT_NEAR(line.offset_ns, kHour + 10 * kMs, 1000);
  EXPECT_NEAR(line.error_ns, 20 * kMs, 100'000);
  EXPECT_NEAR(line.drift, 0, 3e-6);
}

TEST(ClockFit, StaysWithinAMillisecondAndAlmostAlwaysWithinItsBound) {
  int beyond_bound = 0;
  check_property(200, [&](Dice& dice, int size) {
    const TrueClock asker{1, dice.between(-9 * kHour, 9 * kHour), 0};
    const TrueClock answerer{2, 1'800'000'000 * kSecond, dice.one_in(2) ? 100e-6 : -100e-6};
    const Path path{dice.between(kMs, 90 * kMs), dice.between(0, 10 * kMs), dice.between(0, kMs)};
    const Nanos step_ns = dice.between(10 * kMs, 20 * kSecond);
    const int count = 150 + size;
    std::vector<TlExchange> exchanges(count);
    for (int at = 0; at < count; ++at) {
      exchanges[at] = exchange_of(probe_at(at * step_ns, asker, answerer, path, dice));
      std::swap(exchanges[at], exchanges[dice.between(0, at)]);
    }
    const TlClockLine line = fit_of(exchanges);
    const Nanos error_ns = std::max(error_at(0, line, asker, answerer),
                                    error_at((count - 1) * step_ns, line, asker, answerer));
    EXPECT_LE(error_ns, kMs);
    EXPECT_LE(line.error_ns, 3 * kMs);
    beyond_bound += error_ns > line.error_ns ? 1 : 0;
  });
  EXPECT_LE(beyond_bound, 2);
}

// The slow twin keeps every exchange. At any drift, the few that the fit keeps must bound the
// offset just as tightly.
TEST(ClockFit, WhatItKeepsBoundsTheOffsetAsAllExchangesDo) {
  check_property(40, [](Dice& dice, int size) {
    const TrueClock asker{1, 0, 0};
    const TrueClock answerer{2, 3 * kHour, 100e-6};
    std::vector<TlExchange> all;
    TlClockFit fit{};
    for (int count = 0; count <= 10 * size; ++count) {
      const Path path{kMs, 30 * kMs, 8 * kMs};
      all.push_back(exchange_of(probe_at(dice.between(0, kHour), asker, answerer, path, dice)));
      tl_clock_fit_add(&fit, &all.back());
      if (dice.one_in(4)) tl_clock_fit_add(&fit, &all.back());
    }
    const double drift = 100e-6 + 1e-7 * static_cast<double>(dice.between(-50, 50));
    const auto bounds = [&](std::span<const TlExchange> out, std::span<const TlExchange> back) {
      std::pair<double, double> range{-1e300, 1e300};
      for (const TlExchange& each : out) {
        range.second = std::min(range.second, static_cast<double>(each.received_ns - each.sent_ns) -
                                                  drift * static_cast<double>(each.sent_ns));
      }
      for (const TlExchange& each : back) {
        range.first =
            std::max(range.first, static_cast<double>(each.answered_ns - each.returned_ns) -
                                      drift * static_cast<double>(each.returned_ns));
      }
      return range;
    };
    EXPECT_EQ(bounds({fit.out.kept, fit.out.count}, {fit.back.kept, fit.back.count}),
              bounds(all, all));
  });
}

TEST(ClockFit, ARateThatChangesWidensTheBound) {
  Dice dice(1);
  const TrueClock asker{1, 0, 0};
  std::vector<TlExchange> exchanges;
  const auto answerer_at = [](Nanos true_ns) {
    return true_ns < kHour ? TrueClock{2, 0, 0} : TrueClock{2, -18 * kMs, 5e-6};
  };
  for (Nanos true_ns = 0; true_ns < 2 * kHour; true_ns += 10 * kSecond) {
    exchanges.push_back(
        exchange_of(probe_at(true_ns, asker, answerer_at(true_ns), {20 * kMs, kMs, kMs}, dice)));
  }
  const TlClockLine line = fit_of(exchanges);
  const Nanos error_ns = error_at(kHour, line, asker, answerer_at(kHour));
  EXPECT_GT(error_ns, 4 * kMs);
  EXPECT_GE(line.error_ns, error_ns);
}

TEST(ClockFit, AnyTimesThatPassTheCheckGiveAUsableLine) {
  check_property(200, [](Dice& dice, int size) {
    TlClockFit fit{};
    TlClockLine line{};
    for (int count = 0; count < 10 * size; ++count) {
      const auto any = [&] { return dice.between(INT64_MIN, INT64_MAX) >> dice.between(0, 3); };
      const TlExchange exchange{any(), any(), any(), any()};
      if (tl_exchange_is_possible(&exchange)) tl_clock_fit_add(&fit, &exchange);
    }
    if (!tl_clock_fit_solve(&fit, &line)) return;
    EXPECT_LE(std::abs(line.drift), 2.001e-3);
    EXPECT_GT(line.error_ns, 0);
  });
}

struct Network : testing::Test {
  ClockId add(const TrueClock& clock, Nanos wall_error_ns = 0) {
    return network.clock_for({clock.identity, "", 50 * kHour - clock.offset_ns + wall_error_ns});
  }

  void probe(const TrueClock& asker, const TrueClock& answerer, Nanos jitter_ns) {
    for (Nanos true_ns = 0; true_ns <= kHour; true_ns += 20 * kSecond) {
      network.add_probe(probe_at(true_ns, asker, answerer, {kMs, jitter_ns, jitter_ns}, dice));
    }
  }

  Nanos on_main(ClockId id, const TrueClock& clock, Nanos true_ns) {
    return store::to_main_clock(sink.clocks[raw(id)], clock.at(true_ns));
  }

  Dice dice{7};
  MemorySink sink;
  record::ClockNetwork network{sink};
  const TrueClock phone{11, 5 * kHour, 100e-6};
  const TrueClock server{12, -2 * kHour, -30e-6};
  const TrueClock tablet{13, 9 * kHour, -100e-6};
};

TEST_F(Network, ClocksLineUpThroughTheTightestFitsInEitherDirection) {
  probe(phone, server, kMs);
  probe(tablet, server, kMs);
  probe(tablet, phone, 200 * kMs);
  EXPECT_EQ(add(phone), kMainClock);
  const ClockId tablet_id = add(tablet, 40 * kSecond);
  const ClockId server_id = add(server);
  EXPECT_EQ(add(tablet), tablet_id);
  network.settle();

  EXPECT_EQ(sink.clocks[raw(server_id)].anchor, kMainClock);
  EXPECT_EQ(sink.clocks[raw(tablet_id)].anchor, server_id);
  for (const Nanos true_ns : {Nanos{0}, kHour}) {
    EXPECT_NEAR(on_main(server_id, server, true_ns), phone.at(true_ns), 50'000);
    EXPECT_NEAR(on_main(tablet_id, tablet, true_ns), phone.at(true_ns), 100'000);
  }
}

TEST_F(Network, AClockWithoutProbesGoesByItsWallClockAndHasNoAnchor) {
  add(server);
  const ClockId id = add(phone, 3 * kSecond);
  network.settle();
  EXPECT_EQ(sink.clocks[raw(id)].anchor, std::nullopt);
  EXPECT_EQ(on_main(id, phone, 0), server.at(0) + 3 * kSecond);
}

TEST_F(Network, TheStoredProbesFitAClockThatOnlyALaterJoinBrings) {
  add(phone);
  probe(phone, server, kMs);
  network.settle();
  network.settle();
  EXPECT_LE(sink.probes.size(), 2 * kTlClockFitKept);

  MemorySink joined;
  record::ClockNetwork again(joined);
  again.clock_for({server.identity});
  const ClockId id = again.clock_for({phone.identity});
  for (const ClockProbe& each : sink.probes) again.add_probe(each);
  again.settle();
  EXPECT_NEAR(store::to_main_clock(joined.clocks[raw(id)], phone.at(kHour)), server.at(kHour),
              50'000);
}

TEST_F(Network, AnAnswerThatTookLongerThanTheWholeExchangeIsLeftOut) {
  add(server);
  const ClockId id = add(phone);
  network.add_probe({phone.identity, server.identity, 0, 0, 9 * kMs, 5 * kMs});
  network.settle();
  EXPECT_EQ(sink.warnings["impossible_clock_probe"].count, 1);
  EXPECT_EQ(sink.clocks[raw(id)].anchor, std::nullopt);
}

}  // namespace
}  // namespace tickline::test
