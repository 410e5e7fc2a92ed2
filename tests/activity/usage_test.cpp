// The threads' states are held against a count of every nanosecond, and memory against a replay.

#include <gtest/gtest.h>

#include "activity/scene.hpp"
#include "analysis/memory/memory.hpp"
#include "analysis/threads/threads.hpp"

namespace tickline::test {
namespace {

using analysis::MemoryMoment;
using analysis::PoolUsage;
using analysis::ThreadActivity;

using Moments = std::map<Nanos, std::pair<ThreadState, std::uint32_t>>;

ThreadActivity plain_activity(TrackId track, const Moments& moments, TimeRange range) {
  ThreadActivity activity{track};
  Nanos since_ns = range.from_ns;
  for (const auto& [time_ns, moment] : moments) {
    if (!range.contains(time_ns)) continue;
    const auto [state, core] = moment;
    const auto before = moments.find(time_ns - 1);
    const bool is_new = before == moments.end() || before->second != moment;
    if (is_new) since_ns = time_ns;
    ++activity.state_ns.at(raw(state));
    if (state == ThreadState::kRunning) {
      ++activity.running_ns_by_core[core];
      if (before != moments.end() && before->second.second != core) ++activity.migrations;
    } else if (is_new && state != ThreadState::kInSystemCall) {
      ++(state == ThreadState::kSleeping ? activity.sleeps : activity.preemptions);
    }
    if (state == ThreadState::kPreempted &&
        time_ns + 1 - since_ns > activity.longest_preemption_ns) {
      activity.longest_preemption_ns = time_ns + 1 - since_ns;
      activity.longest_preemption_start_ns = since_ns;
    }
  }
  return activity;
}

TEST(Threads, StatesMatchACountOfEveryNanosecond) {
  check_property(100, [](Dice& dice, int size) {
    constexpr std::uint32_t kThreads = 3;
    const Nanos duration_ns = 3 * size + 1;
    Scene scene(kThreads, duration_ns, dice.between(1, 9));
    const store::Selection selection = scene.random_selection(dice);
    const TimeRange range{std::max<Nanos>(selection.range.from_ns, 0),
                          std::min(selection.range.to_ns, duration_ns)};
    std::vector<ThreadActivity> expected;
    for (std::uint32_t id = 0; id < kThreads; ++id) {
      Moments moments;
      for (Nanos now_ns = dice.between(-20, 20); now_ns < duration_ns + 9;) {
        const ThreadSlice slice{TrackId{id}, static_cast<ThreadState>(dice.between(0, 3)), now_ns,
                                now_ns + dice.between(1, 9),
                                static_cast<std::uint32_t>(dice.between(0, 2))};
        scene->add_thread_slice(slice);
        while (now_ns < slice.end_ns) moments[now_ns++] = {slice.state, slice.core};
        if (dice.one_in(9)) now_ns += dice.between(1, 9);
      }
      const ThreadActivity activity = plain_activity(TrackId{id}, moments, range);
      if (selection.has(TrackId{id}) && activity.known_ns() > 0) expected.push_back(activity);
    }
    std::stable_sort(expected.begin(), expected.end(),
                     [](const auto& a, const auto& b) { return a.state_ns[0] > b.state_ns[0]; });
    EXPECT_TRUE(analysis::thread_activities(scene.reader(), selection) == expected);
  });
}

using Heap = std::map<std::uint64_t, Allocation>;

// An event, and all that is live after it.
struct Step {
  Allocation event;
  TrackId allocator{};
  Heap live;
};

std::vector<Step> random_steps(Dice& dice, Scene& scene, Nanos duration_ns) {
  const PlotId pool = scene->add_plot({.name = "pool", .kind = PlotKind::kPool});
  for (const char* name : {"a", "b", "c"}) scene->add_site({name});
  std::vector<Step> steps;
  Heap live;
  for (Nanos now_ns = 0; now_ns <= duration_ns; now_ns += dice.between(0, 2)) {
    Allocation event{pool,
                     static_cast<TrackId>(dice.between(0, 2)),
                     now_ns,
                     static_cast<SiteId>(dice.between(1, 3)),
                     dice.between(0, 9),
                     static_cast<std::uint64_t>(dice.between(1, 12))};
    TrackId allocator = event.track;
    if (const auto ended = live.extract(event.address)) {
      allocator = ended.mapped().track;
      event.site = ended.mapped().site;
      event.size_bytes = -ended.mapped().size_bytes;
      event.is_free = true;
    } else {
      live[event.address] = event;
    }
    scene->add_allocation(event);
    steps.push_back({event, allocator, live});
  }
  return steps;
}

PoolUsage plain_usage(const std::vector<Step>& steps, const analysis::MemoryQuery& query) {
  const store::Selection& selection = query.selection;
  PoolUsage usage{.peak_ns = std::max<Nanos>(selection.range.from_ns, 0)};
  Heap listed;
  for (const auto& [event, allocator, all_live] : steps) {
    if (event.time_ns >= selection.range.to_ns || !selection.has(allocator)) continue;
    Heap live = all_live;
    std::erase_if(live, [&](const auto& block) { return !selection.has(block.second.track); });
    usage.end_bytes = 0;
    for (const auto& [address, block] : live) usage.end_bytes += block.size_bytes;
    const bool is_before = event.time_ns < selection.range.from_ns;
    const bool is_peak = is_before || usage.end_bytes > usage.peak_bytes;
    if (is_peak) usage.peak_bytes = usage.end_bytes;
    if (is_peak || query.live_at == MemoryMoment::kEnd) listed = live;
    if (is_before) {
      usage.start_bytes = usage.end_bytes;
      continue;
    }
    if (is_peak) usage.peak_ns = event.time_ns;
    analysis::Blocks& blocks = event.is_free ? usage.freed : usage.allocated;
    blocks = {blocks.count + 1, blocks.size_bytes + std::abs(event.size_bytes)};
  }
  std::map<SiteId, analysis::Blocks> by_site;
  for (const auto& [address, block] : listed) {
    ++by_site[block.site].count;
    by_site[block.site].size_bytes += block.size_bytes;
  }
  for (const auto& [site, blocks] : by_site) usage.live.push_back({site, blocks});
  std::stable_sort(usage.live.begin(), usage.live.end(), [](const auto& a, const auto& b) {
    return a.blocks.size_bytes > b.blocks.size_bytes;
  });
  return usage;
}

TEST(Memory, UsageAndLiveSitesMatchAReplay) {
  check_property(150, [](Dice& dice, int size) {
    Scene scene(3, size, dice.between(1, 9));
    const std::vector<Step> steps = random_steps(dice, scene, size);
    const analysis::MemoryQuery query{scene.random_selection(dice), "",
                                      dice.one_in(2) ? MemoryMoment::kEnd : MemoryMoment::kPeak};
    const PoolUsage expected = plain_usage(steps, query);
    const std::vector<PoolUsage> pools = analysis::memory_usage(scene.reader(), query);
    if (expected.live.empty() && expected.allocated.count + expected.freed.count == 0) {
      EXPECT_TRUE(pools.empty());
    } else {
      EXPECT_TRUE(pools == std::vector{expected});
    }
  });
}

}  // namespace
}  // namespace tickline::test
