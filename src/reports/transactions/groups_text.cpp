#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/transactions/statistics.hpp"
#include "model/step_words.hpp"
#include "reports/text/table.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"
#include "reports/transactions/groups_output.hpp"
#include "reports/transactions/words.hpp"

namespace tickline::reports {
namespace {

using analysis::Outcome;
using analysis::StepOnPath;
using analysis::Survey;
using analysis::TransactionGroup;
using analysis::Variant;

constexpr Table::Align kLeft = Table::Align::kLeft;
constexpr std::size_t kGroupsInText = 30;
constexpr std::size_t kGroupsInDetail = 3;
constexpr std::size_t kRowsInText = 5;
constexpr std::int64_t kBucketsInText = 10;
constexpr std::size_t kNamesInAShape = 6;
// A common path is told by the steps that have at least this part of its time.
constexpr Nanos kNamedFromOneIn = 20;

std::string more_text(std::size_t all, std::size_t shown) {
  if (all <= shown) return "";
  return fmt::format("... and {} more; --limit 0 shows all\n",
                     format_count(static_cast<std::int64_t>(all - shown)));
}

std::string overview_text(const GroupsOutput& output, std::size_t width) {
  std::vector<Outcome> outcomes;
  std::vector<Table::Column> columns{{"transaction", kLeft}, {"count"}};
  for (std::size_t outcome = 1; outcome < analysis::kOutcomeCount; ++outcome) {
    const auto has_it = [&](const TransactionGroup* group) { return group->outcomes[outcome] > 0; };
    if (std::ranges::none_of(output.groups, has_it)) continue;
    columns.push_back({outcome_text(outcomes.emplace_back(static_cast<Outcome>(outcome)))});
  }
  columns.insert(columns.end(), {{"p50"}, {"p90"}, {"p99"}, {"max"}, {"mostly", kLeft}});
  Table table(columns);
  const std::size_t limit = output.limit.value_or(kGroupsInText);
  for (const TransactionGroup* group : at_most(limit, output.groups)) {
    std::vector cells{name_text(output.survey.labels[group->label]),
                      format_count(std::ssize(group->rows))};
    for (const Outcome outcome : outcomes)
      cells.push_back(format_count(group->outcomes[raw(outcome)]));
    for (const int percent : {50, 90, 99, 100}) {
      cells.push_back(group->measured_count == 0
                          ? "-"
                          : format_duration(analysis::percentile_ns(*group, percent)));
    }
    if (const auto* most = std::ranges::max_element(group->total_ns); *most > 0) {
      cells.push_back(
          fmt::format("{} {}", category_name(static_cast<Category>(most - group->total_ns.begin())),
                      format_share(*most, analysis::sum_of(group->total_ns))));
    }
    table.add_row(cells);
  }
  return table.render(width) + more_text(output.groups.size(), limit);
}

class GroupText {
 public:
  GroupText(const GroupsOutput& output, const TransactionGroup& group, std::size_t width)
      : survey_(output.survey),
        group_(group),
        limit_(output.limit.value_or(kRowsInText)),
        width_(width) {}

  std::string heading() const {
    const analysis::Breakdown breakdown = analysis::mean_breakdown(group_);
    std::string text = fmt::format(
        "\n== {} ==\nMean of {}: {} = {}\n", terminal_text(name_text(survey_.labels[group_.label])),
        format_count(std::ssize(group_.measured())), format_duration(analysis::sum_of(breakdown)),
        breakdown_text(breakdown));
    if (group_.unexplained_ns == 0) return text;
    return text + fmt::format("For {} of that, the steps that would explain it are missing.\n",
                              format_duration(analysis::mean_ns(group_, group_.unexplained_ns)));
  }

  std::string critical_path() const {
    std::map<analysis::LabelId, double> variance;
    for (const analysis::PathPart& part : group_.parts) variance[part.label] += part.variance_share;
    Table table({{"critical path", kLeft},
                 {"service", kLeft},
                 {"share"},
                 {"mean"},
                 {"on it in"},
                 {"variance"}});
    const std::size_t limit = std::max(limit_, 2 * limit_);
    for (const StepOnPath& step : at_most(limit, group_.critical_path)) {
      const analysis::Label& label = survey_.labels[step.label];
      table.add_row({name_text(label), label.service,
                     format_share(step.total_ns, analysis::sum_of(group_.total_ns)),
                     format_duration(analysis::mean_ns(group_, step.total_ns)),
                     format_share(step.count, std::ssize(group_.measured())),
                     percent_text(variance[step.label])});
    }
    return section(table, group_.critical_path.size(), limit);
  }

  std::string factors() const {
    const analysis::Factors& factors = group_.factors;
    if (factors.attributes.empty() || group_.deviation_ns == 0) return "";
    Table table({{"why it varies", kLeft},
                 {"on step", kLeft},
                 {"variance"},
                 {"count"},
                 {"mean with"},
                 {"without"}});
    for (const analysis::Factor& factor : at_most(limit_, factors.ranked)) {
      table.add_row({factor_text(factor),
                     factor.step ? name_text(survey_.labels[*factor.step]) : "(several)",
                     percent_text(factor.variance_explained), format_count(factor.count),
                     format_duration(factor.slow_mean_ns), format_duration(factor.other_mean_ns)});
    }
    std::string text = factors.ranked.empty() ? "\nNo attribute explains why it varies.\n"
                                              : section(table, factors.ranked.size(), limit_);
    std::vector<std::string> keys;
    for (const analysis::SetAside& one : at_most(limit_, factors.set_aside)) {
      constexpr std::array kReasons{"an id", "restates a duration", "follows the time",
                                    "comes with "};
      keys.push_back(fmt::format("{} ({}{})", one.key, kReasons.at(raw(one.reason)),
                                 one.other_key.value_or("")));
    }
    if (keys.size() < factors.set_aside.size()) keys.emplace_back("...");
    if (!keys.empty())
      text += terminal_text(fmt::format("Set aside: {}", fmt::join(keys, ", "))) + "\n";
    if (factors.sampled < group_.measured_count) {
      text += fmt::format("Judged by a sample of {}.\n",
                          format_count(static_cast<std::int64_t>(factors.sampled)));
    }
    return text;
  }

  std::string variants(const char* title, const std::vector<Variant>& all,
                       const std::function<std::string(const Variant&)>& describe) const {
    if (all.size() < 2) return "";
    Table table({{title, kLeft}, {"share"}, {"p50"}, {"p99"}, {"steps", kLeft}});
    for (const Variant& one : at_most(limit_, all)) {
      table.add_row({step_id_text(one.id),
                     format_share(std::ssize(one.rows), std::ssize(group_.measured())),
                     percentile(one.rows, 50), percentile(one.rows, 99), describe(one)});
    }
    return section(table, all.size(), limit_);
  }

  std::string path_text(const Variant& path) const {
    Nanos total_ns = 0;
    for (const StepOnPath& step : path.steps) total_ns = saturating_add(total_ns, step.total_ns);
    const std::vector<StepOnPath>& usual = group_.paths.front().steps;
    std::vector<std::string> names;
    for (const StepOnPath& step : path.steps) {
      const bool is_unusual =
          std::ranges::find(usual, step.label, &StepOnPath::label) == usual.end();
      if (is_unusual || step.total_ns > total_ns / kNamedFromOneIn)
        names.push_back(name_text(survey_.labels[step.label]));
    }
    return fmt::format("{} ({} in all)", fmt::join(names, " > "), path.steps.size());
  }

  std::string outliers() const {
    const std::size_t count = group_.measured_count - analysis::first_outlier(group_);
    if (count == 0) return "";
    std::vector<ListedRow> rows;
    for (std::size_t i = 1; i <= std::min(count, limit_); ++i) {
      rows.push_back({&survey_.labels[group_.label], &group_.rows[group_.measured_count - i]});
    }
    return fmt::format("\n{} over {}:\n",
                       format_count(static_cast<std::int64_t>(count), "outlier", "outliers"),
                       format_duration(analysis::outlier_threshold_ns(group_))) +
           rows_text(survey_, rows, width_) + more_text(count, limit_);
  }

  std::string over_time(std::int64_t buckets) const {
    const analysis::DelaysOverTime delays = analysis::delays_over_time(group_, buckets);
    if (delays.buckets.size() < 2) return "";
    Table table({{"from"}, {"count"}, {"p50"}, {"p90"}, {"p99"}, {"max"}});
    for (const auto& [start_ns, rows] : delays.buckets) {
      table.add_row({format_duration(start_ns), format_count(std::ssize(rows)),
                     percentile(rows, 50), percentile(rows, 90), percentile(rows, 99),
                     percentile(rows, 100)});
    }
    return "\n" + table.render(width_);
  }

 private:
  std::string section(const Table& table, std::size_t rows, std::size_t limit) const {
    return rows == 0 ? "" : "\n" + table.render(width_) + more_text(rows, limit);
  }

  std::string percentile(const std::vector<std::uint32_t>& rows, int percent) const {
    return format_duration(
        group_.rows[rows[analysis::percentile_index(rows.size(), percent)]].delay_ns);
  }

  const Survey& survey_;
  const TransactionGroup& group_;
  std::size_t limit_;
  std::size_t width_;
};

}  // namespace

std::string groups_text(const GroupsOutput& output, std::size_t width) {
  std::string text = overview_text(output, width);
  if (output.is_brief) return text;
  const bool is_one = output.groups.size() == 1;
  for (const TransactionGroup* group :
       at_most(output.limit.value_or(kGroupsInDetail), output.groups)) {
    if (group->measured_count == 0) continue;
    const GroupText part(output, *group, width);
    text += part.heading() + part.critical_path() + part.factors();
    if (!is_one && !output.buckets) continue;
    text += part.variants("common path", group->paths,
                          [&](const Variant& path) { return part.path_text(path); });
    text += part.variants("shape", group->shapes, [&](const Variant& shape) {
      return shape_text(output.survey, *group, shape);
    });
    text += part.outliers() + part.over_time(output.buckets.value_or(kBucketsInText));
  }
  if (is_one) return text;
  return text +
         "\n--name NAME adds a group's common paths, shapes, outliers and delays over time.\n";
}

std::string rows_text(const Survey& survey, std::span<const ListedRow> rows, std::size_t width) {
  // Ids are not left-aligned, so that a narrow terminal never shortens them.
  Table table({{fmt::format("{:<32}", "trace")},
               {"transaction", kLeft},
               {"start"},
               {"delay"},
               {"mostly", kLeft}});
  for (const auto& [label, row] : rows) {
    std::string note;
    if (row->largest_ns > 0) {
      note = fmt::format("{} {} ({})", format_duration(row->largest_ns),
                         name_text(survey.labels[row->largest_label]),
                         category_name(row->largest_category));
    }
    if (row->missing.bits != 0) note += " [doubts: " + missing_text(row->missing) + "]";
    std::string name = name_text(*label);
    if (row->outcome != Outcome::kCompleted) name += " [" + outcome_text(row->outcome) + "]";
    table.add_row({trace_id_text(row->trace), name, format_duration(row->start_ns),
                   row->delay_ns < 0 ? "-" : format_duration(row->delay_ns), note});
  }
  return table.render(width);
}

std::string shape_text(const Survey& survey, const TransactionGroup& group, const Variant& shape) {
  const Variant& first = group.shapes.front();
  if (&shape == &first)
    return format_count(group.rows[shape.rows.front()].step_count, "step", "steps");
  std::map<analysis::LabelId, std::int64_t> changes;
  for (const StepOnPath& step : shape.steps) changes[step.label] += step.count;
  for (const StepOnPath& step : first.steps) changes[step.label] -= step.count;
  std::vector<std::string> parts;
  for (const auto& [label, change] : changes) {
    if (change == 0) continue;
    const std::string times = std::abs(change) > 1 ? fmt::format("{} ", std::abs(change)) : "";
    parts.push_back((change > 0 ? "+ " : "- ") + times + name_text(survey.labels[label]));
  }
  if (parts.empty()) return "the same steps, linked in another way";
  std::ranges::sort(parts);
  if (parts.size() > kNamesInAShape) {
    parts.resize(kNamesInAShape);
    parts.emplace_back("...");
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace tickline::reports
