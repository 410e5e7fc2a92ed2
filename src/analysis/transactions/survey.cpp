#include "analysis/transactions/survey.hpp"

#include <algorithm>
#include <deque>

#include "analysis/transactions/group_builder.hpp"
#include "store/reader.hpp"

namespace tickline::analysis {
namespace {

constexpr std::uint32_t kMaxGroups = 10'000;
// A group's sample is thinned to this size whenever it has twice as many.
constexpr std::size_t kLargestSample = 16'384;
constexpr std::size_t kSampleBudgetBytes = std::size_t{128} << 20;

class SurveyBuilder {
 public:
  SurveyBuilder(const store::Catalog& catalog, const SurveyChoice& choice)
      : choice_(choice), labels_(catalog) {}

  void add(const Transaction& transaction) {
    if (!is_chosen(transaction)) return;
    outline_.describe(transaction, labels_);
    const TransactionRow row{.trace = transaction.trace,
                             .root = transaction.root().id,
                             .start_ns = transaction.start_ns,
                             .delay_ns = transaction.delay_ns.value_or(-1),
                             .shape_id = outline_.shape_id(),
                             .path_id = outline_.path_id(),
                             .step_count = static_cast<std::uint32_t>(transaction.steps.size()),
                             .outcome = transaction.outcome,
                             .missing = transaction.missing};
    if (!choice_.filter.holds_for(row)) return;
    for (std::size_t what = 0; row.missing.bits != 0 && what < kMissingCount; ++what) {
      if (row.missing.has(static_cast<Missing>(what))) ++missing_counts_[what];
    }
    GroupBuilder& group = group_of(outline_.labels().front());
    const bool is_measured =
        transaction.delay_ns && choice_.measured.value_or(row.outcome) == row.outcome;
    sample_bytes_ -= group.sample().size_bytes();
    group.add(transaction, outline_, row, is_measured, room_);
    if (group.sample().size() > 2 * sample_size_) group.sample().thin(sample_size_);
    sample_bytes_ += group.sample().size_bytes();
    while (sample_bytes_ > kSampleBudgetBytes && sample_size_ > 1) shrink_samples();
  }

  Survey finish(store::Reader& reader) {
    Survey survey{.labels = labels_.take(),
                  .warnings = missing_warnings(missing_counts_),
                  .has_all_names = unnamed_ == 0};
    for (; !groups_.empty(); groups_.pop_front()) {
      survey.groups.push_back(groups_.front().finish(room_.keys));
      reader.report_progress(1);
    }
    std::ranges::sort(survey.groups, [&](const TransactionGroup& a, const TransactionGroup& b) {
      if (a.rows.size() != b.rows.size()) return a.rows.size() > b.rows.size();
      return survey.labels[a.label] < survey.labels[b.label];
    });
    if (unnamed_ > 0) {
      survey.warnings.push_back(
          {"too_many_transaction_names",
           "Transactions have more than 10,000 names, so the rest share the group '(other names)'; "
           "--name finds any of them",
           unnamed_});
    }
    if (room_.unlisted_variants > 0) {
      survey.warnings.push_back({"too_many_shapes",
                                 "Transactions have too many shapes and paths to list them all",
                                 room_.unlisted_variants});
    }
    return survey;
  }

 private:
  bool is_chosen(const Transaction& transaction) {
    if (!choice_.range.contains(transaction.start_ns)) return false;
    if (choice_.name && !labels_[labels_.add(transaction.steps.front())].is_named(*choice_.name)) {
      return false;
    }
    return std::ranges::all_of(choice_.conditions, [&](const Condition& condition) {
      return condition.holds_for(transaction);
    });
  }

  GroupBuilder& group_of(LabelId root) {
    if (groups_.size() >= kMaxGroups &&
        group_ids_.find(labels_.name_hash(root)) == IdTable::kNone) {
      root = kOtherLabel;
      ++unnamed_;
    }
    const auto [id, is_new] = group_ids_.add(labels_.name_hash(root));
    return is_new ? groups_.emplace_back(root) : groups_[id];
  }

  void shrink_samples() {
    sample_size_ /= 2;
    sample_bytes_ = 0;
    for (GroupBuilder& group : groups_) {
      group.sample().thin(sample_size_);
      sample_bytes_ += group.sample().size_bytes();
    }
  }

  const SurveyChoice& choice_;
  LabelTable labels_;
  Outline outline_;
  SurveyRoom room_;
  IdTable group_ids_;
  std::deque<GroupBuilder> groups_;
  std::size_t sample_size_ = kLargestSample;
  std::size_t sample_bytes_ = 0;
  std::array<std::int64_t, kMissingCount> missing_counts_{};
  std::int64_t unnamed_ = 0;
};

}  // namespace

bool RowFilter::holds_for(const TransactionRow& row) const {
  if (shape_id.value_or(row.shape_id) != row.shape_id) return false;
  if (path_id.value_or(row.path_id) != row.path_id) return false;
  if (!min_delay_ns && !max_delay_ns) return true;
  return row.delay_ns >= std::max<Nanos>(min_delay_ns.value_or(0), 0) &&
         row.delay_ns <= max_delay_ns.value_or(INT64_MAX);
}

std::size_t Survey::size_bytes() const {
  // A text is taken to be of this size.
  constexpr std::size_t kTextBytes = 64;
  std::size_t bytes = labels.size() * (sizeof(Label) + kTextBytes);
  for (const TransactionGroup& group : groups) {
    bytes += sizeof(group) +
             group.rows.size() * (sizeof(TransactionRow) + 2 * sizeof(std::uint32_t)) +
             group.parts.size() * (sizeof(PathPart) + sizeof(StepOnPath));
    for (const auto* variants : {&group.shapes, &group.paths}) {
      for (const Variant& one : *variants)
        bytes += sizeof(one) + one.steps.size() * sizeof(StepOnPath);
    }
    for (const AttributeSummary& attribute : group.factors.attributes) {
      bytes += sizeof(attribute) + (attribute.values.size() + 1) * kTextBytes;
    }
  }
  return bytes;
}

Survey survey_transactions(store::Reader& reader, const SurveyChoice& choice) {
  SurveyBuilder builder(reader.catalog(), choice);
  for_each_transaction(reader, [&](const Transaction& transaction) { builder.add(transaction); });
  return builder.finish(reader);
}

std::vector<Warning> missing_warnings(const std::array<std::int64_t, kMissingCount>& counts) {
  constexpr std::array<std::pair<const char*, const char*>, kMissingCount> kTexts{{
      {"missing_root", "Transactions lack the action that began them, so they have no delay"},
      {"missing_parent",
       "Transactions have steps whose parent is not in the data; such a step hangs under the "
       "action or, without one, counts as a root"},
      {"unfinished_steps", "Transactions have steps that never ended"},
      {"unserved_requests",
       "Transactions wait for requests whose server is not in the data, so their `network` "
       "includes that server's time"},
      {"missing_signal", "Transactions wait for signals that are not in the data"},
      {"step_cycle",
       "Transactions have steps that are their own ancestors; the cycles were broken"},
      {"duplicate_steps", "Transactions have different steps with one id; only one of them counts"},
      {"skewed_steps",
       "Transactions have steps whose times contradict their parent's on another machine; they "
       "were moved to fit"},
  }};
  std::vector<Warning> warnings;
  for (std::size_t what = 0; what < kMissingCount; ++what) {
    if (counts[what] > 0)
      warnings.push_back({kTexts[what].first, kTexts[what].second, counts[what]});
  }
  return warnings;
}

}  // namespace tickline::analysis
