#include "analysis/why/profile.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kStretchesKept = 16;

void keep_if_long(std::vector<Place>& longest, const Place& stretch) {
  const auto shorter = std::find_if(longest.begin(), longest.end(), [&](const Place& kept) {
    return kept.duration_ns < stretch.duration_ns;
  });
  if (shorter == longest.end() && longest.size() == kStretchesKept) return;
  longest.insert(shorter, stretch);
  if (longest.size() > kStretchesKept) longest.pop_back();
}

void add_to(std::int64_t& sum, std::int64_t more) {
  sum = saturating_add(sum, more);
}

}  // namespace

FrameProfile FrameProfile::of(Evidence& evidence, const Place& window) {
  FrameProfile profile;
  const std::vector<StackSample> samples =
      evidence.events.samples(window.track, {window.start_ns, window.end_ns()});
  auto sample = samples.begin();

  const auto add_piece = [&](Use use, TimeRange piece) {
    const Nanos length_ns = piece.to_ns - piece.from_ns;
    if (use.kind == CauseKind::kZone) {
      profile.zones[use.id].running_ns += length_ns;
    } else {
      Stretches& stretches = profile.others[use];
      ++stretches.count;
      stretches.total_ns += length_ns;
      keep_if_long(stretches.longest, {window.track, piece.from_ns, length_ns});
    }
    for (; sample != samples.end() && sample->time_ns < piece.to_ns; ++sample) {
      Sampled& sampled = profile.samples[{use, sample->stack}];
      add_to(sampled.cpu_ns, sample->cpu_ns);
      add_to(sampled.page_faults, sample->page_faults);
    }
  };
  const auto add_zone = [&](const store::Zone& zone, NodeId path, Nanos overlap_ns) {
    Calls& calls = profile.zones[path];
    ++calls.count;
    add_to(calls.overlap_ns, overlap_ns);
    if (overlap_ns > calls.longest_overlap_ns) {
      calls.longest = {window.track, zone.start_ns, zone.duration_ns, zone.depth};
      calls.longest_overlap_ns = overlap_ns;
    }
    // One that holds the whole window, as a program's outermost may, takes nothing from the answer.
    const bool outlasts = saturating_add(zone.start_ns, zone.duration_ns) > window.end_ns();
    if (zone.state != store::ZoneState::kFinished && !outlasts) ++profile.unfinished_zones;
  };
  profile.has_thread_states = partition(evidence, window, {add_piece, add_zone});
  return profile;
}

void FrameProfile::add(const FrameProfile& other) {
  for (const auto& [path, more] : other.zones) {
    Calls& calls = zones[path];
    calls.count += more.count;
    add_to(calls.running_ns, more.running_ns);
    add_to(calls.overlap_ns, more.overlap_ns);
    if (more.longest_overlap_ns > calls.longest_overlap_ns) {
      calls.longest = more.longest;
      calls.longest_overlap_ns = more.longest_overlap_ns;
    }
  }
  for (const auto& [use, more] : other.others) {
    Stretches& stretches = others[use];
    stretches.count += more.count;
    add_to(stretches.total_ns, more.total_ns);
    for (const Place& stretch : more.longest) keep_if_long(stretches.longest, stretch);
  }
  for (const auto& [key, more] : other.samples) {
    Sampled& sampled = samples[key];
    add_to(sampled.cpu_ns, more.cpu_ns);
    add_to(sampled.page_faults, more.page_faults);
  }
  has_thread_states = has_thread_states || other.has_thread_states;
  unfinished_zones += other.unfinished_zones;
}

std::int64_t FrameProfile::calls_of(const Evidence& evidence, SiteId site) const {
  std::int64_t count = 0;
  for (const auto& [path, calls] : zones) {
    if (evidence.node(path).site == site) count += calls.count;
  }
  return count;
}

Nanos FrameProfile::total_ns(CauseKind kind) const {
  Nanos sum_ns = 0;
  if (kind == CauseKind::kZone) {
    for (const auto& [path, calls] : zones) add_to(sum_ns, calls.running_ns);
  }
  for (const auto& [use, stretches] : others) {
    if (use.kind == kind) add_to(sum_ns, stretches.total_ns);
  }
  return sum_ns;
}

}  // namespace tickline::analysis
