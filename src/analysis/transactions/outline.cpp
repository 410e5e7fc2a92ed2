#include "analysis/transactions/outline.hpp"

namespace tickline::analysis {

void Outline::describe(const Transaction& transaction, LabelTable& table) {
  const std::span<const PlacedStep> steps = transaction.steps;
  for (const LabelId label : path_) place_in_path_[label] = kNoStep;
  labels_.clear();
  path_.clear();
  path_id_ = 0;
  for (const PlacedStep& step : steps) {
    const LabelId label = labels_.emplace_back(table.add(step));
    if (label >= place_in_path_.size()) place_in_path_.resize(label + 1, kNoStep);
    if (!step.is_on_path || is_mark(step.stored->kind) || place_in_path_[label] != kNoStep)
      continue;
    place_in_path_[label] = static_cast<std::uint32_t>(path_.size());
    path_.push_back(label);
    path_id_ = mix_bits(path_id_, table.hash(label));
  }

  path_times_ns_.assign(path_.size(), 0);
  for (const Segment& segment : transaction.segments) {
    const std::uint32_t place = place_in_path_[labels_[segment.step]];
    if (place != kNoStep) path_times_ns_[place] += segment.duration_ns;
  }

  below_.assign(steps.size(), 0);
  for (std::size_t index = steps.size(); index-- > 0;) {
    shape_id_ =
        mix_bits(table.hash(labels_[index]) + raw(steps[index].stored->kind), below_[index]);
    if (index > 0) below_[steps[index].parent] += shape_id_;
  }
}

}  // namespace tickline::analysis
