#include "analysis/why/moved_calls.hpp"

#include <set>

namespace tickline::analysis {
namespace {

constexpr std::size_t kThreadsSearched = 16;

// Like the typical profile, it counts over all typical frames.
struct Difference {
  NodeId path = 0;
  std::int64_t calls = 0;

  auto operator<=>(const Difference&) const = default;
};
struct Differences {
  std::vector<Difference> extra;
  std::vector<Difference> missing;
};

std::int64_t count_at(const FrameProfile& profile, NodeId path) {
  const auto found = profile.zones.find(path);
  return found == profile.zones.end() ? 0 : found->second.count;
}

std::map<SiteId, Differences> differences_of(const Evidence& evidence,
                                             const Comparison& comparison) {
  const auto frames = static_cast<std::int64_t>(comparison.typical_frames);
  std::map<SiteId, Differences> by_site;
  for (const auto& [path, late] : comparison.late.zones) {
    const std::int64_t extra = late.count * frames - count_at(comparison.typical, path);
    if (extra > 0) by_site[evidence.node(path).site].extra.push_back({path, extra});
  }
  for (const auto& [path, typical] : comparison.typical.zones) {
    const std::int64_t missing = typical.count - count_at(comparison.late, path) * frames;
    if (missing > 0) by_site[evidence.node(path).site].missing.push_back({path, missing});
  }
  by_site.erase(kUnknownSite);
  for (auto& [site, differences] : by_site) {
    std::sort(differences.extra.begin(), differences.extra.end());
    std::sort(differences.missing.begin(), differences.missing.end());
  }
  return by_site;
}

std::int64_t part_of(std::int64_t whole, std::int64_t calls, std::int64_t all_calls) {
  __extension__ using Wide = __int128;
  return static_cast<std::int64_t>(Wide{whole} * calls / all_calls);
}

// Makes up for extra calls with missing ones, each with its mean time. Returns how many.
std::int64_t move_calls(std::vector<Difference> missing, FrameProfile& from,
                        const std::vector<Difference>& extra, FrameProfile& to) {
  std::int64_t moved = 0;
  for (auto [path, wanted] : extra) {
    while (wanted > 0 && !missing.empty()) {
      const std::int64_t calls = std::min(wanted, missing.back().calls);
      FrameProfile::Calls& giver = from.zones[missing.back().path];
      const Nanos time_ns = part_of(giver.running_ns, calls, giver.count);
      giver.count -= calls;
      giver.running_ns -= time_ns;
      FrameProfile::Calls& taker = to.zones[path];
      taker.count += calls;
      taker.running_ns = saturating_add(taker.running_ns, time_ns);
      moved += calls;
      wanted -= calls;
      missing.back().calls -= calls;
      if (missing.back().calls == 0) missing.pop_back();
    }
  }
  return moved;
}

// Those that have one of the suspects' zones near the typical frames.
std::vector<TrackId> threads_to_search(Evidence& evidence, const Case& frames,
                                       const std::vector<TrackId>& compared,
                                       const std::vector<Suspect>& suspects) {
  std::set<SiteId> sites;
  for (const Suspect& suspect : suspects) {
    const Cause& cause = suspect.cause;
    if (cause.kind != CauseKind::kZone && cause.kind != CauseKind::kSleep) continue;
    if (cause.site && cause.change != ZoneChange::kLonger) sites.insert(*cause.site);
    if (cause.most_grown_child) sites.insert(*cause.most_grown_child);
  }
  std::vector<TrackId> others = evidence.neighbours(frames.late.track, TrackKind::kThread);
  others.push_back(frames.late.track);
  std::erase_if(others, [&](TrackId one) { return std::ranges::count(compared, one) > 0; });
  if (sites.empty() || others.empty()) return {};

  // Each side apart, since a long run of late frames may lie between them.
  std::map<bool, TimeRange> sides;
  for (const Place& window : frames.typical) {
    const TimeRange range{window.start_ns, window.end_ns()};
    TimeRange& side = sides.try_emplace(range.from_ns < frames.late.start_ns, range).first->second;
    side = {std::min(side.from_ns, range.from_ns), std::max(side.to_ns, range.to_ns)};
  }
  const auto is_wanted = [&](SiteId site) { return sites.contains(evidence.names[raw(site)]); };
  std::set<TrackId> found;
  for (const auto& [is_earlier, range] : sides) {
    for (const TrackId thread : evidence.events.tracks_with(others, range, is_wanted)) {
      if (found.size() < kThreadsSearched) found.insert(thread);
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace

void follow_moves(const Evidence& evidence, Comparison& comparison) {
  for (const auto& [site, differences] : differences_of(evidence, comparison)) {
    move_calls(differences.missing, comparison.typical, differences.extra, comparison.typical);
  }
}

bool follow_moves_between_threads(Evidence& evidence, ProfileCache& profiles, const Case& frames,
                                  const std::vector<TrackId>& compared,
                                  const std::vector<Suspect>& suspects, Comparison& comparison) {
  // Where the frames themselves are on several threads, what those do meanwhile is chance.
  const auto is_elsewhere = [&](const Place& one) { return one.track != frames.late.track; };
  if (std::any_of(frames.typical.begin(), frames.typical.end(), is_elsewhere)) return false;
  const std::vector<TrackId> threads = threads_to_search(evidence, frames, compared, suspects);
  if (threads.empty()) return false;

  Comparison others = frames.compare(profiles, threads);
  std::map<SiteId, Differences> there = differences_of(evidence, others);
  bool has_moved = false;
  for (const auto& [site, here] : differences_of(evidence, comparison)) {
    const std::int64_t moved =
        move_calls(there[site].missing, others.typical, here.extra, comparison.typical);
    if (moved == 0) continue;
    has_moved = true;
    const Use sleep{CauseKind::kSleep, raw(site)};
    if (!others.typical.others.contains(sleep)) continue;
    Nanos& slept_ns = comparison.typical.others[sleep].total_ns;
    const std::int64_t all_calls = moved + others.typical.calls_of(evidence, site);
    slept_ns =
        saturating_add(slept_ns, part_of(others.typical.others[sleep].total_ns, moved, all_calls));
  }
  return has_moved;
}

void blame_moves(const std::vector<Suspect>& before, Nanos excess_ns,
                 std::vector<Suspect>& suspects) {
  Nanos open_ns = excess_ns;
  for (const Suspect& suspect : suspects) {
    open_ns = saturating_subtract(open_ns, suspect.cause.grew_ns);
  }
  for (const Suspect& earlier : before) {
    const auto now = std::find_if(suspects.begin(), suspects.end(), [&](const Suspect& one) {
      return std::tie(one.cause.kind, one.cause.site, one.cause.lock) ==
             std::tie(earlier.cause.kind, earlier.cause.site, earlier.cause.lock);
    });
    const Nanos kept_ns = now == suspects.end() ? 0 : now->cause.grew_ns;
    const Nanos moved_ns = std::min(earlier.cause.grew_ns - kept_ns, open_ns);
    if (moved_ns <= 0) continue;
    open_ns -= moved_ns;
    Suspect& blamed = now == suspects.end() ? suspects.emplace_back() : *now;
    if (moved_ns > kept_ns) {
      blamed = earlier;
      if (blamed.cause.change != ZoneChange::kLonger) blamed.cause.change = ZoneChange::kMoved;
      blamed.cause.origin_steps = 0;
    }
    blamed.cause.grew_ns = kept_ns + moved_ns;
  }
}

}  // namespace tickline::analysis
