// The sweep over locks is held against a comparison of every event with every other.

#include "analysis/locks/locks.hpp"

#include <gtest/gtest.h>

#include "activity/scene.hpp"
#include "analysis/locks/holder.hpp"

namespace tickline::test {
namespace {

using Events = std::vector<LockEvent>;

constexpr std::uint32_t kThreads = 5;
constexpr LockId kCondition{2};

// Short times, so that ties abound. Holds of different threads overlap freely, as shared ones do.
Events random_events(Dice& dice, Scene& scene, Nanos duration_ns) {
  for (const char* name : {"a", "b"}) scene->add_lock({Scene::kProcess, name});
  scene->add_lock({Scene::kProcess, "c", "", true});
  Events events;
  for (std::uint32_t lane = 0; lane < 3 * kThreads; ++lane) {
    const std::uint32_t row = lane % 3;
    for (Nanos now_ns = dice.between(0, 9); now_ns < duration_ns;) {
      LockEvent event{TrackId{lane / 3}, static_cast<LockId>(dice.between(0, row == 0 ? 2 : 1)),
                      dice.one_in(4) ? 8U : 16U, LockAction::kHold, now_ns};
      if (row == 0) event.action = static_cast<LockAction>(dice.one_in(4) ? dice.between(1, 2) : 0);
      event.end_ns =
          std::min(duration_ns, now_ns + dice.between(0, dice.one_in(row == 0 ? 3 : 12) ? 60 : 6));
      if (event.lock == kCondition && dice.one_in(2)) {
        event.action = LockAction::kNotify;
        event.end_ns = now_ns;
      }
      event.is_shared = event.lock != kCondition && dice.one_in(3);
      event.finished = event.end_ns < duration_ns;
      event.row = row;
      scene->add_lock_event(events.emplace_back(event));
      now_ns = std::max(now_ns + 1, event.end_ns + dice.between(0, row == 0 ? 3 : 20));
    }
  }
  return events;
}

bool is_in_the_way(const LockEvent& hold, const LockEvent& wait) {
  return hold.action == LockAction::kHold && hold.lock == wait.lock &&
         hold.address == wait.address && !(hold.is_shared && wait.is_shared);
}

std::optional<LockEvent> plain_holder(const Events& events, const LockEvent& wait) {
  std::map<std::tuple<Nanos, Nanos, TrackId, std::uint32_t>, LockEvent> ranked;
  for (const LockEvent& other : events) {
    const Nanos overlap_ns =
        std::min(wait.end_ns, other.end_ns) - std::max(wait.start_ns, other.start_ns);
    if (is_in_the_way(other, wait) && overlap_ns > 0)
      ranked[{-overlap_ns, other.start_ns, other.track, other.row}] = other;
    if (other.action == LockAction::kNotify && other.lock == wait.lock &&
        other.address == wait.address && wait.action == LockAction::kWait && wait.finished &&
        overlap_ns == 0)
      ranked[{0, -other.start_ns, other.track, 0}] = other;
  }
  return ranked.empty() ? std::nullopt : std::optional(ranked.begin()->second);
}

// By lock and by what is counted.
using Figures = std::map<std::pair<std::uint32_t, std::string>, std::int64_t>;

std::string pair_name(TrackId waiter, std::optional<TrackId> holder) {
  return std::to_string(raw(waiter)) + " behind " + (holder ? std::to_string(raw(*holder)) : "?");
}

Figures plain_figures(const Events& events, const store::Selection& selection) {
  Figures figures;
  for (const LockEvent& event : events) {
    if (!selection.has(event.track) || !selection.range.contains(event.start_ns)) continue;
    const auto figure = [&](const std::string& name) -> std::int64_t& {
      return figures[{raw(event.lock), name}];
    };
    const auto add = [&](const std::string& name) {
      ++figure(name + " count");
      figure(name + " total") += event.end_ns - event.start_ns;
      figure(name + " max") = std::max(figure(name + " max"), event.end_ns - event.start_ns);
    };
    if (event.finished || !event.is_wait()) ++figure("action " + std::to_string(raw(event.action)));
    if (!event.finished) continue;
    if (event.action == LockAction::kHold) add("hold");
    if (!event.is_wait()) continue;
    add("wait");
    const std::optional<LockEvent> holder = plain_holder(events, event);
    add(pair_name(event.track, holder ? std::optional(holder->track) : std::nullopt));
  }
  std::erase_if(figures, [](const auto& figure) { return figure.second == 0; });
  return figures;
}

void add_figures(const analysis::LockRow& row, Figures& figures) {
  const auto set = [&](const std::string& name, std::int64_t value) {
    if (value != 0) figures[{raw(row.lock), name}] = value;
  };
  const auto set_all = [&](const std::string& name, const auto& stats) {
    set(name + " count", stats.count);
    set(name + " total", stats.total_ns);
    set(name + " max", stats.max_ns);
  };
  int action = 0;
  for (const auto count :
       {row.successful_waits, row.failures, row.timeouts, row.acquisitions, row.notifications})
    set("action " + std::to_string(action++), count);
  set_all("hold", row.holds);
  set_all("wait", row.waits);
  for (const auto& blocking : row.blockings)
    set_all(pair_name(blocking.waiter, blocking.holder), blocking);
}

TEST(Locks, FiguresAndHoldersMatchAPlainComparison) {
  check_property(150, [](Dice& dice, int size) {
    const Nanos duration_ns = 3 * size + 1;
    Scene scene(kThreads, duration_ns, dice.between(1, 20));
    const Events events = random_events(dice, scene, duration_ns);
    const store::Selection selection = scene.random_selection(dice);
    const auto most = static_cast<std::size_t>(dice.one_in(2) ? 1000 : dice.between(0, 5));
    const analysis::Locks locks = analysis::locks(scene.reader(), {selection, "", most});

    Figures figures;
    for (const auto& row : locks.locks) add_figures(row, figures);
    for (const auto& row : locks.conditions) add_figures(row, figures);
    ASSERT_EQ(figures, plain_figures(events, selection));

    std::map<std::tuple<Nanos, Nanos, TrackId>, LockEvent> longest;
    for (const LockEvent& event : events) {
      if (event.is_wait() && event.finished && event.lock != kCondition &&
          selection.has(event.track) && selection.range.contains(event.start_ns))
        longest[{event.start_ns - event.end_ns, event.start_ns, event.track}] = event;
    }
    ASSERT_EQ(locks.longest_waits.size(), std::min(longest.size(), most));
    auto expected = longest.begin();
    for (const auto& [wait, holder] : locks.longest_waits) {
      ASSERT_TRUE(wait == expected++->second);
      ASSERT_TRUE(holder == plain_holder(events, wait)) << "the wait at " << wait.start_ns;
    }
  });
}

TEST(Locks, TheHolderOfOneWaitMatchesToo) {
  check_property(20, [](Dice& dice, int size) {
    Scene scene(kThreads, size + 1, dice.between(1, 20));
    const Events events = random_events(dice, scene, size + 1);
    for (const LockEvent& wait : events) {
      if (!wait.is_wait()) continue;
      ASSERT_TRUE(analysis::find_holder(scene.reader(), wait) == plain_holder(events, wait));
    }
  });
}

// Whether a chain of so many more endless waits leads on from this one.
bool leads_on(const Events& open, const LockEvent& wait, std::uint32_t steps) {
  if (!wait.is_wait() || wait.finished) return false;
  if (steps == 0) return true;
  for (const LockEvent& hold : open) {
    if (hold.finished || !is_in_the_way(hold, wait)) continue;
    for (const LockEvent& next : open) {
      if (next.track == hold.track && leads_on(open, next, steps - 1)) return true;
    }
  }
  return false;
}

TEST(Locks, WhatIsOpenAndDeadlockedMatchesAPlainSearch) {
  int deadlocks = 0;
  check_property(200, [&](Dice& dice, int size) {
    const Nanos duration_ns = size / 2 + 10;
    Scene scene(kThreads, duration_ns, dice.between(1, 20));
    Events open = random_events(dice, scene, duration_ns);
    const store::Selection selection = scene.random_selection(dice);
    const Nanos to_ns = selection.range.to_ns;
    std::erase_if(open, [&](const LockEvent& event) {
      return event.start_ns >= to_ns || (event.finished && event.end_ns < to_ns);
    });
    const analysis::Locks locks = analysis::locks(scene.reader(), {selection});
    ASSERT_EQ(std::ssize(locks.open),
              std::count_if(open.begin(), open.end(),
                            [&](const auto& event) { return selection.has(event.track); }));
    for (const analysis::OpenLockEvent& one : locks.open) {
      ASSERT_EQ(std::count(open.begin(), open.end(), one.event), 1);
      ASSERT_EQ(one.is_deadlocked, leads_on(open, one.event, kThreads));
      const auto blocks = [&](const LockEvent& hold) {
        return one.event.is_wait() && is_in_the_way(hold, one.event);
      };
      ASSERT_TRUE(one.holder ? blocks(*one.holder)
                             : std::none_of(open.begin(), open.end(), blocks));
      deadlocks += one.is_deadlocked ? 1 : 0;
    }
  });
  EXPECT_GT(deadlocks, 0);
}

TEST(Locks, WhatAGapCutShortIsNotOpenButAnAbandonedLockIs) {
  Scene scene(3, 100);
  const LockId lock = scene->add_lock({Scene::kProcess, "a"});
  for (std::uint32_t id = 0; id < 3; ++id)
    scene->add_lock_event({TrackId{id}, lock, id, LockAction::kHold, 10, 20, false, false, 1});
  scene->add_gap({Scene::kProcess, TrackId{0}, GapReason::kOverflow, 20, 30, 5});
  scene->add_lock_event({TrackId{1}, lock, 1, LockAction::kHold, 50, 60, false, true, 1});
  const analysis::Locks locks = analysis::locks(scene.reader(), {});
  ASSERT_EQ(locks.open.size(), 1U);
  EXPECT_EQ(locks.open[0].event.track, TrackId{2});
}

// Each wait overlaps 999 holds, so a comparison of pairs would take 100 million steps.
TEST(Locks, AThousandThreadsQueueForOneLock) {
  constexpr Nanos kQueued = 1000;
  constexpr Nanos kTurns = 100'000;
  Scene scene(kQueued, 1);
  const LockId lock = scene->add_lock({Scene::kProcess, "hot"});
  for (Nanos turn = kQueued; turn < kQueued + kTurns; ++turn) {
    const auto track = static_cast<TrackId>(turn % kQueued);
    scene->add_lock_event(
        {track, lock, 8, LockAction::kWait, 10 * (turn - kQueued + 1), 10 * turn});
    scene->add_lock_event({track, lock, 8, LockAction::kHold, 10 * turn,
                           10 * turn + (track == TrackId{7} ? 9 : 5), false, true, 1});
  }
  const analysis::LockRow row = analysis::locks(scene.reader(), {}).locks.at(0);
  EXPECT_EQ(row.waits.total_ns, kTurns * 10 * (kQueued - 1));
  std::int64_t behind_the_slowest = 0;
  for (const auto& blocking : row.blockings)
    behind_the_slowest += blocking.holder == TrackId{7} ? blocking.count : 0;
  // All but its own waits, and those before its first turn.
  EXPECT_EQ(behind_the_slowest, kTurns - kTurns / kQueued - 7);
}

}  // namespace
}  // namespace tickline::test
