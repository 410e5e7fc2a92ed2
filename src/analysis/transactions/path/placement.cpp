#include "analysis/transactions/path/placement.hpp"

#include <algorithm>
#include <tuple>

#include "store/clock_mapping.hpp"
#include "store/read/clocks.hpp"

namespace tickline::analysis {
namespace {

// 36 years. Sums of a few times within this cannot overflow.
constexpr Nanos kFarNs = Nanos{1} << 60;
constexpr Nanos kAlwaysTolerableErrorNs = 2'000'000;
// On one clock too, a server that ends just after its reply is moved by up to about this.
constexpr Nanos kLargestQuietShiftNs = 3 * kCutStartNs;

Nanos bounded(Nanos time_ns) {
  return std::clamp(time_ns, -kFarNs, kFarNs);
}

Nanos duration_of(const Step& step) {
  if (is_mark(step.kind)) return 0;
  return std::clamp<Nanos>(saturating_subtract(step.end_ns, step.start_ns), 0, kFarNs);
}

bool precedes_sending(Category category) {
  return category == Category::kRadio || category == Category::kDns ||
         category == Category::kConnect;
}

// Whether clocks with this error can tell the uplink from the downlink.
bool can_split(Nanos error_ns, Nanos network_ns) {
  return error_ns <= network_ns / 4 &&
         error_ns <= std::max(kAlwaysTolerableErrorNs, network_ns / 10);
}

}  // namespace

Placement::Placement(const store::Catalog& catalog) : catalog_(catalog) {
  std::map<std::string, std::uint32_t> services;
  origins_.reserve(catalog.tracks.size());
  for (const Track& track : catalog.tracks) {
    Origin& added = origins_.emplace_back(Origin{track.process, catalog.clock_of(track.process)});
    if (track.kind != TrackKind::kSteps) continue;
    // A process stands for all that have its name.
    added.service =
        services.try_emplace(catalog.display_name(track.process), raw(track.process)).first->second;
  }
}

Nanos Placement::capture_time(const Step& step) const {
  return saturating_subtract(
      store::to_main_clock(catalog_.clocks[raw(origin(step).clock)], step.start_ns),
      catalog_.info.origin_ns);
}

MissingSet Placement::place(const StepForest& forest, std::uint32_t root,
                            std::vector<PlacedStep>& steps) {
  const std::vector<StepForest::Node>& nodes = forest.nodes();
  const store::StoredStep& first = *nodes[root].stored;
  missing_ = {};
  steps.clear();
  position_of_node_.resize(nodes.size());
  stack_.push_back(
      {{.stored = &first, .end_ns = duration_of(first), .service = origin(first).service}, root});
  while (!stack_.empty()) {
    const StepForest::Node& node = nodes[stack_.back().node];
    const auto position = static_cast<std::uint32_t>(steps.size());
    position_of_node_[stack_.back().node] = position;
    PlacedStep& step = steps.emplace_back(stack_.back().step);
    stack_.pop_back();
    missing_.bits |= node.missing.bits;

    const std::size_t height = stack_.size();
    for (auto child = node.first_child; child != kNoStep; child = nodes[child].next_sibling) {
      Pending& added = stack_.emplace_back(Pending{place_under(step, *nodes[child].stored), child});
      added.step.parent = position;
      added.step.is_detached = nodes[child].is_detached;
    }
    const std::span<Pending> children = std::span(stack_).subspan(height);
    if (step.stored->kind == StepKind::kRequest) fit_serves(step, children);
    std::sort(children.begin(), children.end(), [](const Pending& a, const Pending& b) {
      return std::tie(a.step.start_ns, a.node) > std::tie(b.step.start_ns, b.node);
    });
  }

  for (std::size_t index = steps.size(); index-- > 0;) {
    PlacedStep& step = steps[index];
    if (const std::uint32_t cause = forest.find(step.stored->cause); cause != kNoStep) {
      // The position is stale if the cause is in another tree.
      const std::uint32_t position = position_of_node_[cause];
      if (position < steps.size() && steps[position].stored == nodes[cause].stored) {
        step.cause = position;
      }
    }
    // A step that never ended was still there while its children ran.
    if (index > 0 && !steps[step.parent].stored->finished) {
      steps[step.parent].end_ns = std::max(steps[step.parent].end_ns, step.end_ns);
    }
  }
  return missing_;
}

PlacedStep Placement::place_under(const PlacedStep& parent, const store::StoredStep& step) {
  const Step& above = *parent.stored;
  const Nanos after_ns = origin(step).clock == origin(above).clock
                             ? saturating_subtract(step.start_ns, above.start_ns)
                             : saturating_subtract(capture_time(step), capture_time(above));
  PlacedStep placed{.stored = &step,
                    .start_ns = bounded(saturating_add(parent.start_ns, after_ns)),
                    .clock_error_ns = error_between(above, step),
                    .depth = parent.depth + 1,
                    .service = origin(step).service};
  placed.end_ns = placed.start_ns + duration_of(step);
  // On another clock, to begin before one's cause shows the skew.
  const bool is_fitted = step.kind == StepKind::kServe && above.kind == StepKind::kRequest;
  if (after_ns < 0 && placed.clock_error_ns != 0 && !is_fitted) {
    shift(placed, parent.start_ns - placed.start_ns);
  }
  return placed;
}

std::optional<Nanos> Placement::error_between(const Step& a, const Step& b) {
  if (origin(a).process == origin(b).process) return 0;
  if (a.is_imported || b.is_imported) return std::nullopt;
  if (origin(a).clock == origin(b).clock) return 0;
  const auto [known, is_new] = errors_ns_.try_emplace({origin(a).clock, origin(b).clock});
  if (is_new) known->second = store::error_between(catalog_, origin(a).clock, origin(b).clock);
  return known->second;
}

void Placement::fit_serves(PlacedStep& request, std::span<Pending> children) {
  const auto others = std::partition(children.begin(), children.end(), [](const Pending& child) {
    return child.step.stored->kind == StepKind::kServe && !child.step.is_detached &&
           child.step.stored->awaited != Awaited::kNo;
  });
  const std::span<Pending> serves(children.begin(), others);
  if (serves.empty()) return;
  Nanos sent_ns = request.start_ns;
  // With several serves, as after a redirect, a connection may be made between them.
  for (auto child = others; serves.size() == 1 && child != children.end(); ++child) {
    if (precedes_sending(child->step.stored->category) && child->step.end_ns <= request.end_ns) {
      sent_ns = std::max(sent_ns, child->step.end_ns);
    }
  }
  const auto process = [&](const Pending& serve) { return origin(*serve.step.stored).process; };
  std::ranges::sort(serves, {}, process);
  request.is_split = true;
  for (auto first = serves.begin(); first != serves.end();) {
    const auto last = std::ranges::upper_bound(first, serves.end(), process(*first), {}, process);
    if (!fit_into(request, sent_ns, {first, last})) request.is_split = false;
    first = last;
  }
}

// Moves the serves of one process into their request, so that the network gets the request less
// the serves whatever the clocks say. Returns whether the two directions can be told apart.
bool Placement::fit_into(const PlacedStep& request, Nanos sent_ns, std::span<Pending> serves) {
  const PlacedStep& any = serves.front().step;
  Nanos first_ns = any.start_ns;
  Nanos last_ns = any.end_ns;
  bool is_finished = request.stored->finished;
  for (const Pending& serve : serves) {
    first_ns = std::min(first_ns, serve.step.start_ns);
    last_ns = std::max(last_ns, serve.step.end_ns);
    is_finished = is_finished && serve.step.stored->finished;
  }
  const bool is_imported = request.stored->is_imported || any.stored->is_imported;
  const std::optional<Nanos> error_ns = is_imported ? std::nullopt : any.clock_error_ns;
  if (error_ns == 0) return is_finished;

  const Nanos up_ns = first_ns - sent_ns;
  const Nanos down_ns = request.end_ns - last_ns;
  const Nanos network_ns = up_ns + down_ns;
  const Nanos tolerance_ns = bounded(error_ns.value_or(kCutStartNs));
  const bool is_plausible = std::min(up_ns, down_ns) >= -tolerance_ns;
  // A client may give up, and a server may go on after its reply.
  const bool may_outlive = network_ns < 0 || request.stored->has_error || !is_finished;
  const bool starts_inside = up_ns >= 0 && (first_ns < request.end_ns || !request.stored->finished);

  Nanos new_up_ns = std::max<Nanos>(network_ns, 0) / 2;
  if (is_plausible && network_ns >= 0) {
    new_up_ns = std::clamp<Nanos>(up_ns, 0, network_ns);
  } else if (may_outlive && starts_inside) {
    new_up_ns = up_ns;
  }
  for (Pending& serve : serves) shift(serve.step, new_up_ns - up_ns);
  return error_ns && is_finished && is_plausible && can_split(*error_ns, network_ns);
}

void Placement::shift(PlacedStep& step, Nanos by_ns) {
  if (std::abs(by_ns) > std::max(kLargestQuietShiftNs, step.clock_error_ns.value_or(0))) {
    missing_.add(Missing::kClock);
  }
  step.start_ns = bounded(step.start_ns + by_ns);
  step.end_ns = step.start_ns + duration_of(*step.stored);
}

}  // namespace tickline::analysis
