#include "analysis/transactions/lookup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "model/error.hpp"
#include "model/step_words.hpp"
#include "store/read/zones.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kZonesForAStep = 8;

// A stretch of a thread, and the zones that overlap it most.
struct Watch {
  std::uint32_t step = 0;
  Nanos from_ns = 0;
  Nanos to_ns = 0;
  std::vector<std::pair<Nanos, ZoneDuringStep>> found;  // With their overlap, the most first.

  void look_through(TrackId thread, std::span<const store::Zone> zones) {
    const auto first = std::ranges::lower_bound(zones, from_ns, {}, &store::Zone::start_ns);
    for (auto zone = first; zone != zones.end() && zone->start_ns < to_ns; ++zone) {
      offer(thread, *zone);
    }
    // Of those around the whole stretch, the innermost says enough.
    for (auto zone = first; zone != zones.begin();) {
      const Nanos overlap_ns = offer(thread, *--zone);
      if (zone->depth == 0 || overlap_ns == to_ns - from_ns) break;
    }
  }

  Nanos offer(TrackId thread, const store::Zone& zone) {
    const Nanos overlap_ns =
        saturating_subtract(std::min(saturating_add(zone.start_ns, zone.duration_ns), to_ns),
                            std::max(zone.start_ns, from_ns));
    if (overlap_ns <= 0 || zone.site == kUnknownSite) return overlap_ns;
    const auto place =
        std::ranges::find_if(found, [&](const auto& one) { return one.first < overlap_ns; });
    found.insert(place,
                 {overlap_ns, {thread, zone.site, zone.depth, zone.start_ns, zone.duration_ns}});
    if (found.size() > kZonesForAStep) found.pop_back();
    return overlap_ns;
  }
};

std::map<TrackId, std::vector<Watch>> watches_of(const store::Reader& reader,
                                                 std::span<const PlacedStep> steps) {
  std::map<TrackId, std::vector<Watch>> watches;
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    const PlacedStep& step = steps[index];
    const std::optional<TrackId> thread = reader.catalog()[step.stored->track].parent;
    if (!thread) continue;
    const Nanos start_ns = capture_start_ns(reader, *step.stored);
    if (step.end_ns > step.start_ns) {
      watches[*thread].push_back(
          {index, start_ns, saturating_add(start_ns, step.end_ns - step.start_ns)});
    }
    if (index == 0 || steps[step.parent].stored->kind != StepKind::kHandOff) continue;
    const Nanos queued_ns = step.start_ns - steps[step.parent].end_ns;
    if (queued_ns > 0) {
      watches[*thread].push_back({step.parent, saturating_subtract(start_ns, queued_ns), start_ns});
    }
  }
  return watches;
}

}  // namespace

std::vector<OtherRoot> visit_transaction(store::Reader& reader, const TransactionName& name,
                                         const VisitTransaction& visit) {
  std::vector<OtherRoot> others;
  bool is_found = false;
  const bool has_trace = for_each_transaction_of(reader, name.trace, [&](const Transaction& one) {
    const auto is_named = [&](const PlacedStep& step) {
      return !name.step || step.stored->id == *name.step;
    };
    if (!is_found && std::ranges::any_of(one.steps, is_named)) {
      is_found = true;
      visit(one);
    } else {
      others.push_back({one.root().id, label_of(reader.catalog(), one.root())});
    }
  });
  if (!has_trace)
    throw RequestError(fmt::format("there is no trace {}", trace_id_text(name.trace)));
  if (!is_found) {
    throw RequestError(fmt::format("trace {} has no step {}", trace_id_text(name.trace),
                                   step_id_text(name.step.value_or(0))));
  }
  return others;
}

std::vector<std::vector<ZoneDuringStep>> zones_during(store::Reader& reader,
                                                      std::span<const PlacedStep> steps) {
  std::vector<std::vector<ZoneDuringStep>> zones(steps.size());
  for (auto& entry : watches_of(reader, steps)) {
    std::vector<Watch>& watches = entry.second;
    const TimeRange range{std::ranges::min_element(watches, {}, &Watch::from_ns)->from_ns,
                          std::ranges::max_element(watches, {}, &Watch::to_ns)->to_ns};
    store::for_each_zone_block(reader, store::zone_blocks(reader, {range, {{entry.first}}}),
                               [&](TrackId thread, const store::ZoneBlock& block) {
                                 for (Watch& watch : watches)
                                   watch.look_through(thread, block.zones);
                               });
    for (const Watch& watch : watches) {
      for (const auto& [overlap_ns, zone] : watch.found) zones[watch.step].push_back(zone);
    }
  }
  for (std::vector<ZoneDuringStep>& of_step : zones) {
    std::ranges::sort(of_step, {}, [](const ZoneDuringStep& zone) {
      return std::pair(zone.start_ns, zone.depth);
    });
  }
  return zones;
}

Nanos capture_start_ns(const store::Reader& reader, const Step& step) {
  return reader.to_capture_time(reader.catalog().clock_of(step.track), step.start_ns);
}

}  // namespace tickline::analysis
