#include "analysis/transactions/group_builder.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/transactions/statistics.hpp"

namespace tickline::analysis {
namespace {

// Typical are those within a tenth of the median, but at most the nearest fifth.
constexpr Nanos kTypicalWithinOneIn = 10;
constexpr std::size_t kTypicalOneIn = 5;

std::vector<StepOnPath> counted(std::vector<LabelId> labels) {
  std::ranges::sort(labels);
  std::vector<StepOnPath> steps;
  for (const LabelId label : labels) {
    if (steps.empty() || steps.back().label != label) steps.push_back({label});
    ++steps.back().count;
  }
  return steps;
}

}  // namespace

void GroupBuilder::add(const Transaction& transaction, const Outline& outline, TransactionRow row,
                       bool is_measured, SurveyRoom& room) {
  ++group_.outcomes[raw(row.outcome)];
  current_parts_.clear();
  for (const Segment& segment : transaction.segments) {
    const std::uint32_t part = part_of(outline.labels()[segment.step], segment.category, room);
    if (part_sums_[part].current_ns == 0) current_parts_.push_back({part});
    part_sums_[part].current_ns += segment.duration_ns;
    if (is_measured && segment.is_unexplained) {
      group_.unexplained_ns = saturating_add(group_.unexplained_ns, segment.duration_ns);
    }
  }
  if (is_measured && group_.rows.empty()) first_delay_ns_ = row.delay_ns;
  for (auto& [index, duration_ns] : current_parts_) {
    PathPart& part = group_.parts[index];
    duration_ns = std::exchange(part_sums_[index].current_ns, 0);
    if (duration_ns > row.largest_ns) {
      row.largest_ns = duration_ns;
      row.largest_label = part.label;
      row.largest_category = part.category;
    }
    if (!is_measured) continue;
    part.total_ns = saturating_add(part.total_ns, duration_ns);
    part_sums_[index].products +=
        static_cast<double>(duration_ns) * static_cast<double>(row.delay_ns - first_delay_ns_);
  }
  (is_measured ? group_.rows : unmeasured_).push_back(row);
  if (!is_measured) return;

  add_to_variants(outline, room);
  const std::uint64_t lot = mix_bits(mix_bits(row.trace.low, row.root), row.trace.high);
  if (!sample_.wants(lot, row.delay_ns)) return;
  SampledTransaction sampled{
      .lot = lot, .start_ns = row.start_ns, .delay_ns = row.delay_ns, .parts = current_parts_};
  sampled.keep_steps(transaction, outline.labels(), room.keys);
  sample_.add(std::move(sampled));
}

std::uint32_t GroupBuilder::part_of(LabelId label, Category category, SurveyRoom& room) {
  const auto key = [&] { return std::uint64_t{label} << 8 | raw(category); };
  if (room.parts_left <= 0 && part_ids_.find(key()) == IdTable::kNone) label = kOtherLabel;
  const auto [part, is_new] = part_ids_.add(key());
  if (is_new) {
    --room.parts_left;
    group_.parts.push_back({label, category});
    part_sums_.emplace_back();
  }
  return part;
}

void GroupBuilder::add_to_variants(const Outline& outline, SurveyRoom& room) {
  Variant* shape = shapes_.find_or_add(outline.shape_id(), outline.labels().size(), room);
  if (shape != nullptr && shape->steps.empty()) shape->steps = counted(outline.labels());
  Variant* path = paths_.find_or_add(outline.path_id(), outline.path().size(), room);
  if (path != nullptr) path->steps.resize(outline.path().size());
  if (shape == nullptr || path == nullptr) ++room.unlisted_variants;

  for (std::size_t i = 0; i < outline.path().size(); ++i) {
    LabelId label = outline.path()[i];
    const auto add_to = [&](StepOnPath& step) {
      step = {label, saturating_add(step.total_ns, outline.path_times_ns()[i]), step.count + 1};
    };
    if (path != nullptr && i < path->steps.size()) add_to(path->steps[i]);
    if (room.parts_left <= 0 && path_step_ids_.find(label) == IdTable::kNone) label = kOtherLabel;
    const auto [index, is_new] = path_step_ids_.add(label);
    if (is_new) group_.critical_path.emplace_back();
    add_to(group_.critical_path[index]);
  }
}

Variant* GroupBuilder::VariantTable::find_or_add(std::uint64_t id, std::size_t step_count,
                                                 SurveyRoom& room) {
  if (const std::uint32_t index = ids.find(id); index != IdTable::kNone) return &variants[index];
  if (room.variant_steps_left <= 0) return nullptr;
  room.variant_steps_left -= static_cast<std::int64_t>(step_count) + 1;
  ids.add(id);
  return &variants.emplace_back(Variant{id});
}

std::vector<Variant> GroupBuilder::VariantTable::take(std::span<const TransactionRow> rows,
                                                      std::uint64_t TransactionRow::*id) {
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    const std::uint32_t index = ids.find(rows[row].*id);
    if (index != IdTable::kNone) variants[index].rows.push_back(row);
  }
  std::ranges::sort(variants, std::greater(),
                    [](const Variant& one) { return std::pair(one.rows.size(), one.id); });
  return std::move(variants);
}

TransactionGroup GroupBuilder::finish(const KeyTable& keys) {
  std::vector<TransactionRow>& rows = group_.rows;
  std::sort(rows.begin(), rows.end(), [](const TransactionRow& a, const TransactionRow& b) {
    return std::tie(a.delay_ns, a.trace, a.root) < std::tie(b.delay_ns, b.trace, b.root);
  });
  group_.measured_count = rows.size();
  if (!rows.empty()) {
    const std::vector<SampledTransaction> sample = sample_.take(rows.size());
    group_.factors = find_factors(sample, keys);
    find_typical_parts(sample);
    share_out_variance();
    group_.shapes = shapes_.take(rows, &TransactionRow::shape_id);
    group_.paths = paths_.take(rows, &TransactionRow::path_id);
  }
  std::erase_if(group_.parts, [](const PathPart& part) { return part.total_ns == 0; });
  for (const PathPart& part : group_.parts) {
    Nanos& total_ns = group_.total_ns[raw(part.category)];
    total_ns = saturating_add(total_ns, part.total_ns);
  }
  std::ranges::stable_sort(group_.parts, std::greater(), [](const PathPart& part) {
    return std::pair(part.variance_share, part.total_ns);
  });
  std::erase_if(group_.critical_path, [](const StepOnPath& step) { return step.total_ns == 0; });
  std::ranges::stable_sort(group_.critical_path, std::greater(), &StepOnPath::total_ns);
  rows.insert(rows.end(), unmeasured_.begin(), unmeasured_.end());
  return std::move(group_);
}

void GroupBuilder::share_out_variance() {
  const auto count = static_cast<double>(group_.rows.size());
  const auto from_first = [&](const TransactionRow& row) {
    return static_cast<double>(row.delay_ns - first_delay_ns_);
  };
  double mean = 0;
  for (const TransactionRow& row : group_.rows) mean += from_first(row) / count;
  double squares = 0;
  for (const TransactionRow& row : group_.rows) squares += std::pow(from_first(row) - mean, 2);
  if (squares == 0) return;
  group_.deviation_ns = std::sqrt(squares / (count - 1));
  for (std::size_t i = 0; i < group_.parts.size(); ++i) {
    const auto total = static_cast<double>(group_.parts[i].total_ns);
    group_.parts[i].variance_share = (part_sums_[i].products - total * mean) / squares;
  }
}

void GroupBuilder::find_typical_parts(std::span<const SampledTransaction> sample) {
  const Nanos median_ns = group_.rows[percentile_index(group_.rows.size(), 50)].delay_ns;
  std::vector<std::pair<Nanos, std::size_t>> nearest;
  nearest.reserve(sample.size());
  for (const SampledTransaction& one : sample) {
    nearest.emplace_back(std::abs(one.delay_ns - median_ns), nearest.size());
  }
  std::ranges::sort(nearest);
  std::vector<double> sums_ns(group_.parts.size());
  double all_ns = 0;
  for (const auto& [distance_ns, index] : nearest) {
    if (group_.typical_count > 0 && (distance_ns > median_ns / kTypicalWithinOneIn ||
                                     group_.typical_count >= sample.size() / kTypicalOneIn)) {
      break;
    }
    ++group_.typical_count;
    all_ns += static_cast<double>(sample[index].delay_ns);
    for (const auto& [part, duration_ns] : sample[index].parts) {
      sums_ns[part] += static_cast<double>(duration_ns);
    }
  }
  if (all_ns == 0) return;
  // Scaled to the median. The largest takes what rounding leaves over.
  Nanos rest_ns = median_ns;
  for (std::size_t i = 0; i < sums_ns.size(); ++i) {
    group_.parts[i].typical_ns = std::llround(sums_ns[i] / all_ns * static_cast<double>(median_ns));
    rest_ns -= group_.parts[i].typical_ns;
  }
  group_.parts[std::ranges::max_element(sums_ns) - sums_ns.begin()].typical_ns += rest_ns;
}

}  // namespace tickline::analysis
