#include "analysis/cycles/violation_tally.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/why/event_cache.hpp"

namespace tickline::analysis {
namespace {

void merge(ViolationGroup& into, const ViolationGroup& more) {
  const auto badness = [](const Violation& one) {
    return std::tuple(one.duration_ns, one.size_bytes, -one.start_ns);
  };
  if (into.count == 0 || badness(more.worst) > badness(into.worst)) into.worst = more.worst;
  into.count += more.count;
  into.total_ns = saturating_add(into.total_ns, more.total_ns);
  into.total_bytes = saturating_add(into.total_bytes, more.total_bytes);
}

std::vector<SiteId> zones_around(EventCache& events, const Violation& violation) {
  std::vector<SiteId> path;
  const Nanos time_ns = violation.start_ns;
  events.for_each_zone(violation.track, {time_ns, time_ns + 1},
                       [&](const store::Zone& zone, std::int64_t) {
                         if (time_ns - zone.start_ns < zone.duration_ns) path.push_back(zone.site);
                       });
  return path;
}

}  // namespace

void ViolationTally::add(const Violation& violation) {
  merge(by_subject_[{violation.kind, violation.subject}],
        {{}, 1, violation.duration_ns, violation.size_bytes, violation});
}

std::vector<ViolationGroup> ViolationTally::groups(store::Reader& reader) const {
  std::map<std::pair<ViolationKind, std::string>, ViolationGroup> by_name;
  for (const auto& [key, group] : by_subject_)
    merge(by_name[{key.first, subject_name(reader.catalog(), group.worst)}], group);
  EventCache events(reader);
  std::vector<ViolationGroup> all;
  for (auto& [key, group] : by_name) {
    group.name = key.second;
    group.worst_path = zones_around(events, group.worst);
    all.push_back(std::move(group));
  }
  std::ranges::stable_sort(all, std::greater(), [](const ViolationGroup& group) {
    return std::pair(group.total_ns, group.count);
  });
  return all;
}

}  // namespace tickline::analysis
