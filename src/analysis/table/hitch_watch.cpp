#include "analysis/table/hitch_watch.hpp"

#include "store/read/events.hpp"

namespace tickline::analysis {
namespace {

// The median of fewer says little.
constexpr std::int64_t kFramesForAMedian = 30;

}  // namespace

Budget HitchWatch::choose_budget(const store::Catalog& catalog) const {
  if (asked_ns_) return {*asked_ns_, Budget::Origin::kOption};
  if (catalog[set_].budget_ns > 0) return {catalog[set_].budget_ns, Budget::Origin::kProgram};
  const Nanos median_ns = durations_.percentile_ns(500);
  return {saturating_add(median_ns, median_ns), Budget::Origin::kMedian};
}

void HitchWatch::advance(store::Reader& reader, bool is_last,
                         const std::function<void(const LiveHitch&)>& visit) {
  const Nanos origin_ns = reader.info().origin_ns;
  const auto on_main_clock = [&](Nanos time_ns) { return saturating_add(time_ns, origin_ns); };
  const auto in_capture = [&](Nanos time_ns) { return saturating_subtract(time_ns, origin_ns); };

  const Nanos seen_before_ns = seen_until_ns_;
  store::for_each_frame(reader, set_, {in_capture(seen_before_ns)}, [&](const Frame& frame) {
    durations_.add(frame.duration_ns);
    seen_until_ns_ = saturating_add(on_main_clock(frame.start_ns), 1);
  });
  const Budget budget = choose_budget(reader.catalog());
  const bool needs_more =
      budget.origin == Budget::Origin::kMedian && durations_.count() < kFramesForAMedian;
  if (needs_more && !is_last) return;

  budget_ = budget;
  const Nanos until_ns = is_last ? seen_until_ns_ : seen_before_ns;
  const TimeRange due{std::max(in_capture(judged_until_ns_), range_.from_ns),
                      std::min(in_capture(until_ns), range_.to_ns)};
  judged_until_ns_ = until_ns;
  store::for_each_frame(reader, set_, due, [&](const Frame& frame) {
    ++totals_.frames;
    if (frame.duration_ns <= budget.limit_ns) return;
    const Nanos start_ns = on_main_clock(frame.start_ns);
    const bool is_separate = !last_hitch_end_ns_ ||
                             saturating_subtract(start_ns, *last_hitch_end_ns_) >= kSeparateHitchNs;
    last_hitch_end_ns_ = saturating_add(start_ns, frame.duration_ns);
    totals_.all.add(frame.duration_ns, 0);
    if (is_separate) totals_.separate.add(frame.duration_ns, 0);
    visit({frame, budget, is_separate});
  });
}

}  // namespace tickline::analysis
