#include "guards.hpp"

#include <utility>

#include "stats.hpp"

namespace game {
namespace {

constexpr int kGuards = 1000;
constexpr int kNewGoalsPerFrame = 4;

}  // namespace

Guards::Guards(Level level, Random& random) : level_(std::move(level)), guards_(kGuards) {
  for (Guard& guard : guards_) guard.cell = random_open_cell(level_, random);
}

void Guards::redirect(Guard& guard, Random& random) const {
  guard.goal = random_open_cell(level_, random);
  guard.needs_path = true;
}

void Guards::raise_alarm(Random& random) {
  TL_MESSAGE("(ai)%zu guards heard the alarm", guards_.size());
  for (Guard& guard : guards_) redirect(guard, random);
}

void Guards::update(JobPool& jobs, Random& random) {
  TL_ZONE_IN(Ai, "(ai)update");
  for (int turn = 0; turn < kNewGoalsPerFrame; ++turn) {
    redirect(guards_[next_turn_++ % guards_.size()], random);
  }

  std::vector<Guard*> searching;
  for (Guard& guard : guards_) {
    if (std::exchange(guard.needs_path, false)) searching.push_back(&guard);
  }
  TL_PLOT("(ai)searches", searching.size());
  TL_ACCUMULATOR_ADD(Ai, "paths found", searching.size());
  jobs.for_each(searching.size(), [&](std::size_t index) {
    Guard& guard = *searching[index];
    guard.path = find_path(level_, guard.cell, guard.goal);
  });

  for (Guard& guard : guards_) {
    if (guard.path.empty()) continue;
    guard.cell = guard.path.back();
    guard.path.pop_back();
  }
}

}  // namespace game
