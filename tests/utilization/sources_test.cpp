#include <gmock/gmock.h>

#include <algorithm>

#include "activity/scene.hpp"
#include "analysis/utilization/utilization.hpp"
#include "model/error.hpp"

namespace tickline::test {
namespace {

using namespace analysis;

constexpr std::uint32_t kSlots = 4;

// Random pauses on processors that come and go: a scheduler's, or else threads. Thread "t0" is
// there throughout.
class RandomRun {
 public:
  RandomRun(Dice& dice, int size)
      : duration_ns(dice.between(20, 40 + 4 * size)),
        scene(1, duration_ns, 7),
        site_(scene->add_site({.name = "gc", .role = SiteRole::kPause})) {
    if (dice.one_in(2)) {
      add_scheduler(dice);
    } else {
      add_threads(dice);
    }
    for (std::int64_t left = dice.between(1, 1 + size); left > 0; --left) add_pause(dice);
  }

  // The share of a nanosecond that each source takes from the system, or from one track.
  std::array<double, kPauseSources> taken_at(Nanos time_ns, const UtilizationChoice& choice,
                                             std::optional<TrackId> only) const {
    std::array<double, kPauseSources> taken{};
    std::vector<TrackId> there;
    for (const auto& [track, first_ns, last_ns] : lives) {
      if (first_ns <= time_ns && time_ns < last_ns && track == only.value_or(track)) {
        there.push_back(track);
      }
    }
    for (const TrackId track : there) {
      std::size_t first_kind = kPauseKinds;
      for (const Pause& pause : pauses_) {
        if (time_ns < pause.start_ns || time_ns >= pause.end_ns || !choice.kinds[raw(pause.kind)] ||
            (pause.track != track && !pause.stops_process) || (only && pause.is_dedicated)) {
          continue;
        }
        first_kind = std::min<std::size_t>(first_kind, raw(pause.kind));
      }
      if (first_kind < kPauseKinds) taken[first_kind] += 1.0 / static_cast<double>(there.size());
    }
    return taken;
  }

  Nanos duration_ns;
  Scene scene;
  std::vector<std::tuple<TrackId, Nanos, Nanos>> lives;

 private:
  void add_scheduler(Dice& dice) {
    std::vector<TrackId> slots;
    slots.reserve(kSlots);
    for (std::uint32_t number = 0; number < kSlots; ++number) {
      slots.push_back(scene->add_track({.kind = TrackKind::kProcessor,
                                        .tid = "P" + std::to_string(number),
                                        .sort_index = number}));
    }
    const PlotId plot = scene->add_plot({.name = "processors", .kind = PlotKind::kProcessors});
    std::vector<Nanos> added_ns;
    const auto resize = [&](Nanos time_ns, std::size_t count) {
      for (; added_ns.size() > count; added_ns.pop_back()) {
        lives.emplace_back(slots[added_ns.size() - 1], added_ns.back(), time_ns);
      }
      added_ns.resize(count, time_ns);
    };
    for (Nanos time_ns = dice.between(0, 5); time_ns < duration_ns;
         time_ns += dice.between(1, duration_ns)) {
      resize(time_ns, dice.between(1, kSlots));
      scene->add_plot_sample(plot, time_ns, std::int64_t{std::ssize(added_ns)});
    }
    scene->add_plot_sample(plot, duration_ns, std::int64_t{std::ssize(added_ns)});
    resize(duration_ns, 0);
  }

  void add_threads(Dice& dice) {
    lives.emplace_back(TrackId{0}, 0, duration_ns);
    const SiteId work = scene->add_site({.name = "work"});
    for (std::uint32_t number = 1; number < kSlots; ++number) {
      const TrackId track = scene->add_track({.tid = std::to_string(100 + number)});
      const Nanos first_ns = dice.between(0, duration_ns - 1);
      const Nanos last_ns = dice.between(first_ns + 1, duration_ns);
      scene->add_zone_events(
          track, std::vector{ZoneEvent::begin(first_ns, work), ZoneEvent::end(last_ns)});
      lives.emplace_back(track, first_ns, last_ns);
    }
  }

  void add_pause(Dice& dice) {
    const auto [track, first_ns, last_ns] = lives[dice.between(0, std::ssize(lives) - 1)];
    const Nanos start_ns = dice.between(first_ns, last_ns);
    const Nanos end_ns = std::min(start_ns + dice.between(0, 25), last_ns);
    Pause pause{track, site_, start_ns, end_ns, static_cast<PauseKind>(dice.between(0, 3))};
    pause.stops_process = dice.one_in(6);
    pause.is_dedicated = pause.kind == PauseKind::kBackground && dice.one_in(2);
    scene->add_pause(pauses_.emplace_back(pause));
  }

  SiteId site_;
  std::vector<Pause> pauses_;
};

UtilizationChoice random_choice(Dice& dice, Nanos duration_ns) {
  UtilizationChoice choice{.is_per_processor = dice.one_in(2)};
  for (bool& is_included : choice.kinds) is_included = !dice.one_in(3);
  choice.kinds[dice.between(0, 3)] = true;
  if (dice.one_in(3)) choice.selection.range.from_ns = dice.between(0, duration_ns / 2 - 1);
  if (dice.one_in(3)) choice.selection.range.to_ns = dice.between(duration_ns / 2, duration_ns);
  return choice;
}

double sum_of(const std::array<double, kPauseSources>& shares) {
  double sum = 0;
  for (const double share : shares) sum += share;
  return sum;
}

TEST(UtilizationSources, EachNanosecondLosesTheProcessorsThatAChosenPauseTakes) {
  check_property(100, [](Dice& dice, int size) {
    RandomRun run(dice, size);
    const UtilizationChoice choice = random_choice(dice, run.duration_ns);
    const Utilization utilization(run.scene.reader(), choice);

    std::vector<std::pair<Nanos, Nanos>> expected;
    store::Life whole;
    for (const auto& [track, first_ns, last_ns] : run.lives) {
      const store::Life life{std::max(first_ns, choice.selection.range.from_ns),
                             std::min(last_ns, choice.selection.range.to_ns)};
      if (!life.has_length()) continue;
      expected.emplace_back(life.first_ns, life.last_ns);
      whole.include(life);
    }
    if (!choice.is_per_processor) expected = {{whole.first_ns, whole.last_ns}};

    std::vector<std::pair<Nanos, Nanos>> found;
    for (const Series& series : utilization.series()) {
      const std::optional<TrackId> track = utilization.owner(found.size()).track;
      found.emplace_back(series.start_ns(), series.end_ns());
      WindowProbe probe(series);
      for (Nanos time_ns = series.start_ns(); time_ns < series.end_ns(); ++time_ns) {
        ASSERT_NEAR(utilization_of(probe.loss_between(time_ns, time_ns + 1), 1),
                    1 - sum_of(run.taken_at(time_ns, choice, track)), 1e-9)
            << time_ns;
      }
    }
    std::ranges::sort(found);
    std::ranges::sort(expected);
    EXPECT_EQ(found, expected);
  });
}

TEST(UtilizationSources, AWorstWindowIsDividedAmongItsSourcesWithNothingCountedTwice) {
  check_property(100, [](Dice& dice, int size) {
    RandomRun run(dice, size);
    const UtilizationChoice choice = random_choice(dice, run.duration_ns);
    const Utilization utilization(run.scene.reader(), choice);
    const std::vector<Window> worst = worst_windows(utilization.series(), dice.between(1, 60), 4);
    ASSERT_FALSE(worst.empty());
    for (const Window& window : worst) {
      std::array<double, kPauseSources> expected{};
      for (Nanos offset_ns = 0; offset_ns < window.duration_ns; ++offset_ns) {
        const auto taken = run.taken_at(window.start_ns + offset_ns, choice,
                                        utilization.owner(window.series).track);
        for (std::size_t source = 0; source < kPauseSources; ++source) {
          expected[source] += taken[source] / static_cast<double>(window.duration_ns);
        }
      }
      const WindowCauses causes = utilization.causes(window);
      EXPECT_THAT(causes.shares, testing::Pointwise(testing::DoubleNear(1e-9), expected));
      EXPECT_NEAR(window.utilization + sum_of(causes.shares), 1, 1e-9);
      EXPECT_EQ(causes.main_pause.has_value(), window.utilization < 1);
      if (!causes.main_pause) continue;
      EXPECT_NEAR(expected[raw(causes.main_pause->source)], std::ranges::max(expected), 1e-9);
    }
  });
}

TEST(UtilizationSources, UnderASchedulerOnlyAProcessorCanBeChosen) {
  Scene scene(1, 100);
  const TrackId processor = scene->add_track({.kind = TrackKind::kProcessor, .tid = "P0"});
  const PlotId plot = scene->add_plot({.name = "processors", .kind = PlotKind::kProcessors});
  for (const Nanos time_ns : {0, 100}) scene->add_plot_sample(plot, time_ns, std::int64_t{2});
  scene->add_pause({processor, scene->add_site({.name = "mark"}), 10, 30, PauseKind::kAssist});
  UtilizationChoice choice;
  EXPECT_DOUBLE_EQ(Utilization(scene.reader(), choice).mean(), 0.9);
  choice.selection.tracks = {processor};
  EXPECT_DOUBLE_EQ(Utilization(scene.reader(), choice).mean(), 0.8);
  choice.selection.tracks = {TrackId{0}};
  EXPECT_THROW(Utilization(scene.reader(), choice), RequestError);
}

}  // namespace
}  // namespace tickline::test
