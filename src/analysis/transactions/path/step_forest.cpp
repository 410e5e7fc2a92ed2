#include "analysis/transactions/path/step_forest.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tickline::analysis {
namespace {

// Of steps with one id, the least is kept.
auto preference(const Step& step) {
  return std::tuple(!step.finished, step.start_ns, -step.end_ns, step.parent, step.kind, step.site,
                    step.track);
}

// Native work and marks make no sense without the action that they belong to.
bool stands_alone(const Step& step) {
  return step.is_imported || step.kind == StepKind::kAction || step.kind == StepKind::kRequest ||
         step.kind == StepKind::kServe || (step.parent == 0 && step.kind == StepKind::kWork);
}

}  // namespace

void StepForest::build(std::span<const store::StoredStep> steps) {
  nodes_.clear();
  for (const store::StoredStep& step : steps) nodes_.push_back({step.id, &step});
  std::sort(nodes_.begin(), nodes_.end(), [](const Node& a, const Node& b) {
    return a.id != b.id ? a.id < b.id : preference(*a.stored) < preference(*b.stored);
  });
  drop_duplicates();
  for (Node& node : nodes_) {
    node.parent = find(node.stored->parent);
    if (node.parent == kNoStep && node.stored->parent != 0) node.missing.add(Missing::kParent);
    if (!node.stored->finished) node.missing.add(Missing::kUnfinished);
  }
  break_cycles();
  choose_roots();
  for (std::uint32_t index = 0; index < nodes_.size(); ++index) {
    Node& node = nodes_[index];
    if (node.parent != kNoStep) {
      node.next_sibling = std::exchange(nodes_[node.parent].first_child, index);
    }
  }
}

std::uint32_t StepForest::find(StepId id) const {
  if (id == 0) return kNoStep;
  const auto found = std::ranges::lower_bound(nodes_, id, {}, &Node::id);
  if (found == nodes_.end() || found->id != id) return kNoStep;
  return static_cast<std::uint32_t>(found - nodes_.begin());
}

void StepForest::drop_duplicates() {
  std::size_t kept = 0;
  for (const Node& node : nodes_) {
    if (kept == 0 || node.id == 0 || node.id != nodes_[kept - 1].id) {
      nodes_[kept++] = node;
      continue;
    }
    // A copy, or an earlier sight of a step that has since ended, loses nothing.
    const Step& first = *nodes_[kept - 1].stored;
    const Step& other = *node.stored;
    if (first.start_ns != other.start_ns || first.parent != other.parent ||
        (other.finished && first.end_ns != other.end_ns)) {
      nodes_[kept - 1].missing.add(Missing::kDuplicate);
    }
  }
  nodes_.resize(kept);
}

// A cycle loses the parent of its earliest step.
void StepForest::break_cycles() {
  first_reached_from_.assign(nodes_.size(), kNoStep);
  for (std::uint32_t origin = 0; origin < nodes_.size(); ++origin) {
    std::uint32_t at = origin;
    for (; at != kNoStep && first_reached_from_[at] == kNoStep; at = nodes_[at].parent) {
      first_reached_from_[at] = origin;
    }
    if (at == kNoStep || first_reached_from_[at] != origin) continue;
    const auto age = [&](std::uint32_t index) {
      return std::pair(nodes_[index].stored->start_ns, index);
    };
    std::uint32_t earliest = at;
    for (std::uint32_t next = nodes_[at].parent; next != at; next = nodes_[next].parent) {
      if (age(next) < age(earliest)) earliest = next;
    }
    nodes_[earliest].parent = kNoStep;
    nodes_[earliest].missing.add(Missing::kCycle);
  }
}

void StepForest::choose_roots() {
  roots_.clear();
  for (std::uint32_t index = 0; index < nodes_.size(); ++index) {
    if (nodes_[index].parent == kNoStep) roots_.push_back(index);
  }
  if (roots_.empty()) return;
  std::ranges::sort(roots_, {}, [&](std::uint32_t index) {
    const Step& step = *nodes_[index].stored;
    return std::tuple(step.kind != StepKind::kAction, !stands_alone(step), step.parent != 0,
                      step.start_ns, index);
  });
  const std::uint32_t first = roots_.front();
  const Step& first_step = *nodes_[first].stored;
  if (!stands_alone(first_step)) nodes_[first].missing.add(Missing::kRoot);
  // All of a trace that has an action is owed to it, and a lost step must not hide its update.
  const bool has_action = first_step.kind == StepKind::kAction;
  std::erase_if(roots_, [&](std::uint32_t index) {
    Node& node = nodes_[index];
    const bool is_root =
        has_action ? node.stored->kind == StepKind::kAction : stands_alone(*node.stored);
    if (index == first || is_root) return false;
    node.parent = first;
    node.is_detached = true;
    node.missing.add(Missing::kParent);
    return true;
  });
}

}  // namespace tickline::analysis
