#include "reports/transactions/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analysis/common/names.hpp"
#include "analysis/transactions/statistics.hpp"
#include "model/step_words.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::Outcome;

std::vector<const char*> missing_names(analysis::MissingSet missing) {
  constexpr std::array<const char*, analysis::kMissingCount> kNames{
      "root", "parent", "unfinished", "serve", "signal", "cycle", "duplicate", "clock"};
  std::vector<const char*> names;
  for (std::size_t what = 0; what < kNames.size(); ++what) {
    if (missing.has(static_cast<analysis::Missing>(what))) names.push_back(kNames[what]);
  }
  return names;
}

}  // namespace

const char* outcome_name(Outcome outcome) {
  constexpr std::array<const char*, analysis::kOutcomeCount> kNames{
      "completed", "failed", "abandoned", "no_update", "incomplete"};
  return kNames.at(raw(outcome));
}

std::string outcome_text(Outcome outcome) {
  return outcome == Outcome::kNoUpdate ? "no update" : outcome_name(outcome);
}

std::string name_text(const analysis::Label& label) {
  return analysis::full_name(label.path, label.name);
}

std::string breakdown_text(const analysis::Breakdown& breakdown) {
  std::array<std::size_t, kCategoryCount> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t one) { return breakdown[one]; });
  std::vector<std::string> parts;
  for (const std::size_t one : order) {
    if (breakdown[one] == 0) break;
    parts.push_back(fmt::format("{} {} ({})", category_name(static_cast<Category>(one)),
                                format_duration(breakdown[one]),
                                format_share(breakdown[one], analysis::sum_of(breakdown))));
  }
  return parts.empty() ? "no time" : fmt::to_string(fmt::join(parts, ", "));
}

std::string missing_text(analysis::MissingSet missing) {
  return fmt::to_string(fmt::join(missing_names(missing), ", "));
}

std::string percent_text(double share) {
  return fmt::format("{:.1f}%", std::abs(share) < 0.0005 ? 0 : 100 * share);
}

std::string signed_duration(Nanos duration_ns) {
  return (duration_ns > 0 ? "+" : "") + format_duration(duration_ns);
}

std::string factor_text(const analysis::Factor& factor) {
  const bool is_value = factor.condition.ends_with("=" + factor.value);
  return factor.key + (is_value ? " = " : " ") + factor.value;
}

void write_name(JsonWriter& json, const analysis::Label& label) {
  json.field("name", label.name).field("path", label.path);
}

void write_label(JsonWriter& json, const analysis::Label& label) {
  write_name(json, label);
  json.field("service", label.service);
}

void write_breakdown(JsonWriter& json, const analysis::Breakdown& breakdown) {
  json.key("breakdown_ns").begin_object();
  for (std::size_t one = 0; one < kCategoryCount; ++one) {
    json.field(category_name(static_cast<Category>(one)), breakdown[one]);
  }
  json.end_object();
}

void write_missing(JsonWriter& json, analysis::MissingSet missing) {
  json.key("missing").begin_array();
  for (const char* name : missing_names(missing)) json.value(name);
  json.end_array();
}

void write_identity(JsonWriter& json, TraceId trace, StepId root, const analysis::Label& label,
                    Outcome outcome, Nanos start_ns) {
  json.field("trace_id", trace_id_text(trace)).field("root_id", step_id_text(root));
  write_name(json, label);
  json.field("outcome", outcome_name(outcome)).field("start_ns", start_ns);
}

void write_row(JsonWriter& json, const analysis::Survey& survey, const analysis::Label& label,
               const analysis::TransactionRow& row) {
  write_identity(json, row.trace, row.root, label, row.outcome, row.start_ns);
  json.field("delay_ns", row.delay_ns < 0 ? std::nullopt : std::optional(row.delay_ns));
  json.field("step_count", row.step_count);
  write_missing(json, row.missing);
  json.key("largest");
  if (row.largest_ns == 0) {
    json.value(nullptr);
    return;
  }
  write_label(json.begin_object(), survey.labels[row.largest_label]);
  json.field("category", category_name(row.largest_category));
  json.field("duration_ns", row.largest_ns).end_object();
}

void write_factor(JsonWriter& json, const analysis::Survey& survey,
                  const analysis::Factor& factor) {
  json.field("key", factor.key).field("value", factor.value);
  json.field("variance_explained", factor.variance_explained).field("where", factor.condition);
  json.field("is_numeric", factor.is_numeric).field("count", factor.count);
  json.field("slow_mean_ns", factor.slow_mean_ns).field("other_mean_ns", factor.other_mean_ns);
  json.key("step");
  if (factor.step) {
    write_label(json.begin_object(), survey.labels[*factor.step]);
    json.end_object();
  } else {
    json.value(nullptr);
  }
}

void write_summary(JsonWriter& json, const analysis::TransactionGroup& group) {
  json.field("count", group.rows.size());
  for (std::size_t outcome = 0; outcome < analysis::kOutcomeCount; ++outcome) {
    json.field(outcome_name(static_cast<Outcome>(outcome)), group.outcomes[outcome]);
  }
  json.field("measured", group.measured_count);
  const bool has_any = group.measured_count > 0;
  const auto percentile = [&](int percent) {
    return has_any ? std::optional(analysis::percentile_ns(group, percent)) : std::nullopt;
  };
  const analysis::Breakdown breakdown = analysis::mean_breakdown(group);
  json.field("mean_ns", has_any ? std::optional(analysis::sum_of(breakdown)) : std::nullopt);
  json.field("min_ns", percentile(0));
  for (const int percent : analysis::kDelayPercentiles) {
    json.field(fmt::format("p{}_ns", percent), percentile(percent));
  }
  json.field("max_ns", percentile(100));
  write_breakdown(json, breakdown);
  json.field("unexplained_ns", has_any ? analysis::mean_ns(group, group.unexplained_ns) : 0);
}

}  // namespace tickline::reports
