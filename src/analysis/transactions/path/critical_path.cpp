#include "analysis/transactions/path/critical_path.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "analysis/transactions/path/placement.hpp"

namespace tickline::analysis {
namespace {

constexpr Nanos kMicrosecondNs = 1'000;

// How far the end of an imported span may be off against its parent and its siblings.
Nanos rounding_of(const PlacedStep& step, const PlacedStep& parent) {
  if (!step.stored->is_imported) return 0;
  const Nanos after_ns = saturating_subtract(step.stored->start_ns, parent.stored->start_ns);
  if (after_ns % kCutStartNs == 0) return kCutStartNs - 1;
  return std::min(kCutStartNs, kMicrosecondNs + (step.end_ns - step.start_ns) / 20);
}

}  // namespace

std::span<const Segment> CriticalPath::walk(std::span<PlacedStep> steps, std::uint32_t last,
                                            Nanos delay_ns, MissingSet& missing) {
  steps_ = steps;
  cursor_ns_ = delay_ns;
  missing_ = missing;
  segments_.clear();
  prepare();

  std::uint32_t at = last;
  Nanos reach_ns = steps[last].end_ns;  // How far into `at` the walk is.
  while (true) {
    PlacedStep& step = steps[at];
    if (step.start_ns <= cursor_ns_ || at == last) step.is_on_path = true;
    if (reach_ns >= step.end_ns && take_cause(at)) {
      reach_ns = std::min(steps[step.cause].end_ns, step.end_ns);
      if (step.stored->kind == StepKind::kWait) {
        spend(at, Category::kQueue, false, reach_ns);  // Released, but not yet running.
      } else {
        spend_in(at, reach_ns);
      }
      at = step.cause;
    } else if (const Child* child = take_child(at, reach_ns)) {
      spend_in(at, child->until_ns);
      at = child->step;
      reach_ns = steps[at].end_ns;
    } else {
      spend_in(at, states_[at].from_ns);
      if (at == 0) break;
      at = leave(at);
      const std::uint32_t parent = steps[at].parent;
      reach_ns = states_[at].from_ns;
      if (reach_ns > steps[parent].end_ns) spend_before(at, steps[parent].end_ns);
      at = parent;
    }
  }
  missing = missing_;
  std::ranges::reverse(segments_);
  return segments_;
}

void CriticalPath::prepare() {
  states_.assign(steps_.size(), {});
  children_.clear();
  for (std::uint32_t index = 1; index < steps_.size(); ++index) {
    const PlacedStep& step = steps_[index];
    states_[index].from_ns = std::max(step.start_ns, states_[step.parent].from_ns);
    if (!step.is_detached && step.stored->awaited != Awaited::kNo) offer_as_child(index);
  }
  for (auto index = static_cast<std::uint32_t>(steps_.size()); index-- > 0;) {
    std::uint32_t& end = states_[index].subtree_end;
    end = std::max(end, index + 1);
    if (index == 0) break;
    std::uint32_t& parent_end = states_[steps_[index].parent].subtree_end;
    parent_end = std::max(parent_end, end);
  }
  // Of those that end together, the one that began first was waited for longest.
  std::sort(children_.begin(), children_.end(), [](const Child& a, const Child& b) {
    return std::tie(a.parent, b.until_ns, a.step) < std::tie(b.parent, a.until_ns, b.step);
  });
  for (auto index = static_cast<std::uint32_t>(children_.size()); index-- > 0;) {
    states_[children_[index].parent].next_child = index;
  }
}

void CriticalPath::offer_as_child(std::uint32_t index) {
  const PlacedStep& step = steps_[index];
  const PlacedStep& parent = steps_[step.parent];
  State& above = states_[step.parent];
  Child child{step.parent, index, std::min(step.end_ns, parent.end_ns), rounding_of(step, parent)};
  // A native step's times are exact: if its parent ended first, it did not wait.
  bool may_outlive = step.stored->is_imported && step.stored->awaited == Awaited::kYes;
  if (parent.stored->kind == StepKind::kRequest && step.stored->kind == StepKind::kServe) {
    above.first_serve_ns = std::min(above.first_serve_ns, step.start_ns);
    above.last_serve_ns = std::max(above.last_serve_ns, step.end_ns);
    above.has_unfinished_serve = above.has_unfinished_serve || !step.stored->finished;
    child.slack_ns = kMaxTime;
    may_outlive = true;
  }
  above.has_request = above.has_request || step.stored->kind == StepKind::kRequest;
  if (child.until_ns <= states_[index].from_ns) return;
  if (may_outlive || step.end_ns - child.slack_ns <= parent.end_ns) children_.push_back(child);
}

// The walk never comes back to a later part of a step, so a child that is passed over stays so.
const CriticalPath::Child* CriticalPath::take_child(std::uint32_t parent, Nanos reach_ns) {
  std::uint32_t& next = states_[parent].next_child;
  while (next < children_.size() && children_[next].parent == parent) {
    const Child& child = children_[next++];
    if (child.until_ns - child.slack_ns <= reach_ns && states_[child.step].from_ns < reach_ns) {
      return &child;
    }
  }
  return nullptr;
}

bool CriticalPath::take_cause(std::uint32_t index) {
  const PlacedStep& step = steps_[index];
  State& state = states_[index];
  if (step.cause == kNoStep || std::exchange(state.has_followed_cause, true)) return false;
  // A signal that came before the wait held nothing up.
  if (steps_[step.cause].end_ns <= state.from_ns) return false;
  // Any other step can be ended by a callback that it set off.
  return step.stored->kind == StepKind::kWait ||
         (index < step.cause && step.cause < state.subtree_end);
}

// Returns the step to go up from. Steps that were left before have no time to give, and skipping
// them keeps the walk linear when many signals lead into one deep branch.
std::uint32_t CriticalPath::leave(std::uint32_t index) {
  std::uint32_t top = index;
  while (states_[steps_[top].parent].left_to != kNoStep) top = states_[steps_[top].parent].left_to;
  for (std::uint32_t at = index; at != top;) {
    const std::uint32_t next = states_[steps_[at].parent].left_to;
    states_[steps_[at].parent].left_to = states_[at].left_to = top;
    at = next;
  }
  return states_[top].left_to = top;
}

void CriticalPath::spend_in(std::uint32_t index, Nanos from_ns) {
  if (cursor_ns_ <= std::max<Nanos>(from_ns, 0)) return;
  const PlacedStep& step = steps_[index];
  const State& state = states_[index];
  Category category = step.stored->category;
  bool is_unexplained = false;
  const bool is_served = state.last_serve_ns != INT64_MIN;
  // A request that only wraps another, as a client library's does, is not the network's.
  if (step.stored->kind == StepKind::kRequest && (is_served || !state.has_request) &&
      (category == Category::kApp || category == Category::kNetwork)) {
    category = Category::kNetwork;
    if (step.is_split && cursor_ns_ <= state.first_serve_ns) category = Category::kUplink;
    if (step.is_split && from_ns >= state.last_serve_ns) category = Category::kDownlink;
    is_unexplained = !is_served || state.has_unfinished_serve;
    if (!is_served) missing_.add(Missing::kServe);
  } else if (step.stored->kind == StepKind::kWait && step.stored->cause != 0 &&
             step.cause == kNoStep) {
    is_unexplained = true;
    missing_.add(Missing::kSignal);
  }
  if (category == Category::kApp && step.service != steps_[0].service) category = Category::kServer;
  spend(index, category, is_unexplained, from_ns);
}

// The time between the end of a step's parent and its own start.
void CriticalPath::spend_before(std::uint32_t index, Nanos from_ns) {
  const PlacedStep& step = steps_[index];
  const Step& parent = *steps_[step.parent].stored;
  if (parent.kind != StepKind::kHandOff || step.is_detached) {
    spend(index, Category::kQueue, step.is_detached, from_ns);
  } else {
    spend(step.parent, parent.category == Category::kApp ? Category::kQueue : parent.category,
          false, from_ns);
  }
}

void CriticalPath::spend(std::uint32_t index, Category category, bool is_unexplained,
                         Nanos from_ns) {
  from_ns = std::max<Nanos>(from_ns, 0);
  if (from_ns >= cursor_ns_) return;
  steps_[index].is_on_path = true;
  if (segments_.empty() || segments_.back().step != index ||
      segments_.back().category != category || segments_.back().is_unexplained != is_unexplained) {
    segments_.push_back({index, category, is_unexplained});
  }
  segments_.back().start_ns = from_ns;
  segments_.back().duration_ns += cursor_ns_ - from_ns;
  cursor_ns_ = from_ns;
}

}  // namespace tickline::analysis
