#include <fmt/core.h>

#include "analysis/transactions/statistics.hpp"
#include "model/step_words.hpp"
#include "reports/transactions/groups_output.hpp"
#include "reports/transactions/words.hpp"

namespace tickline::reports {
namespace {

using analysis::StepOnPath;
using analysis::TransactionGroup;
using analysis::Variant;

constexpr std::int64_t kDefaultBuckets = 40;

double share(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

class GroupWriter {
 public:
  GroupWriter(JsonWriter& json, const GroupsOutput& output, const TransactionGroup& group)
      : json_(json),
        survey_(output.survey),
        group_(group),
        limit_(output.limit.value_or(SIZE_MAX)) {}

  void write_path() {
    const Nanos total_ns = analysis::sum_of(group_.total_ns);
    json_.objects("critical_path", at_most(limit_, group_.critical_path),
                  [&](const StepOnPath& step) {
                    write_label(json_, survey_.labels[step.label]);
                    json_.field("share", share(step.total_ns, total_ns));
                    json_.field("mean_ns", analysis::mean_ns(group_, step.total_ns))
                        .field("count", step.count);
                  });
    json_.objects("parts", at_most(limit_, group_.parts), [&](const analysis::PathPart& part) {
      write_label(json_, survey_.labels[part.label]);
      json_.field("category", category_name(part.category));
      json_.field("mean_ns", analysis::mean_ns(group_, part.total_ns));
      json_.field("variance_share", part.variance_share);
    });
    std::array<double, kCategoryCount> shares{};
    for (const analysis::PathPart& part : group_.parts)
      shares[raw(part.category)] += part.variance_share;
    json_.key("category_variance").begin_object();
    for (std::size_t one = 0; one < kCategoryCount; ++one) {
      json_.field(category_name(static_cast<Category>(one)), shares[one]);
    }
    json_.end_object();
  }

  void write_factors() {
    const analysis::Factors& factors = group_.factors;
    json_.objects("factors", at_most(limit_, factors.ranked),
                  [&](const analysis::Factor& factor) { write_factor(json_, survey_, factor); });
    json_.objects("set_aside", at_most(limit_, factors.set_aside),
                  [&](const analysis::SetAside& one) {
                    constexpr std::array kReasons{"identifier", "restates_duration", "follows_time",
                                                  "comes_with"};
                    json_.field("key", one.key).field("reason", kReasons.at(raw(one.reason)));
                    json_.field("other_key", one.other_key);
                  });
    json_.field("sampled", factors.sampled);
    json_.objects(
        "attributes", at_most(limit_, factors.attributes),
        [&](const analysis::AttributeSummary& one) {
          json_.field("key", one.key).field("count", one.count).field("distinct", one.distinct);
          json_.objects("values", one.values, [&](const analysis::AttributeSummary::Value& value) {
            json_.field("value", value.text).field("count", value.count);
          });
        });
  }

  void write_variants() {
    json_.field("total_shapes", group_.shapes.size());
    json_.objects("shapes", at_most(limit_, group_.shapes), [&](const Variant& shape) {
      write_variant(shape);
      json_.field("outliers", analysis::count_outliers(group_, shape));
      json_.field("step_count", group_.rows[shape.rows.front()].step_count);
      json_.field("text", shape_text(survey_, group_, shape));
      json_.objects("steps", shape.steps, [&](const StepOnPath& step) {
        write_label(json_, survey_.labels[step.label]);
        json_.field("count", step.count);
      });
    });
    json_.field("total_common_paths", group_.paths.size());
    json_.objects("common_paths", at_most(limit_, group_.paths), [&](const Variant& path) {
      write_variant(path);
      json_.objects("steps", path.steps, [&](const StepOnPath& step) {
        write_label(json_, survey_.labels[step.label]);
        json_.field("mean_ns", step.total_ns / std::ssize(path.rows));
      });
    });
  }

  void write_outliers() {
    const auto outliers = group_.measured().subspan(analysis::first_outlier(group_));
    json_.field("outlier_threshold_ns",
                group_.measured_count == 0 ? std::nullopt
                                           : std::optional(analysis::outlier_threshold_ns(group_)));
    json_.field("total_outliers", outliers.size()).key("outliers").begin_array();
    for (std::size_t i = 1; i <= std::min(limit_, outliers.size()); ++i) {
      write_row(json_.begin_object(), survey_, survey_.labels[group_.label],
                outliers[outliers.size() - i]);
      json_.end_object();
    }
    json_.end_array();
  }

  void write_over_time(std::int64_t buckets) {
    const analysis::DelaysOverTime delays = analysis::delays_over_time(group_, buckets);
    json_.field("bucket_ns", delays.bucket_ns);
    json_.objects("over_time", delays.buckets, [&](const analysis::DelaysOverTime::Bucket& bucket) {
      json_.field("start_ns", bucket.start_ns);
      write_percentiles(bucket.rows);
      const analysis::TransactionRow& slowest = group_.rows[bucket.rows.back()];
      json_.field("max_ns", slowest.delay_ns);
      write_ids(slowest);
    });
  }

 private:
  const analysis::TransactionRow& row_at(const std::vector<std::uint32_t>& rows,
                                         int percent) const {
    return group_.rows[rows[analysis::percentile_index(rows.size(), percent)]];
  }

  void write_percentiles(const std::vector<std::uint32_t>& rows) {
    json_.field("count", rows.size());
    for (const int percent : analysis::kDelayPercentiles) {
      json_.field(fmt::format("p{}_ns", percent), row_at(rows, percent).delay_ns);
    }
  }

  void write_variant(const Variant& variant) {
    json_.field("id", step_id_text(variant.id));
    write_percentiles(variant.rows);
    json_.field("share", share(std::ssize(variant.rows), std::ssize(group_.measured())));
    write_ids(row_at(variant.rows, 50));
  }

  void write_ids(const analysis::TransactionRow& row) {
    json_.field("trace_id", trace_id_text(row.trace)).field("root_id", step_id_text(row.root));
  }

  JsonWriter& json_;
  const analysis::Survey& survey_;
  const TransactionGroup& group_;
  std::size_t limit_;
};

}  // namespace

std::string groups_json(const GroupsOutput& output) {
  std::size_t total = 0;
  for (const TransactionGroup* group : output.groups) total += group->rows.size();
  JsonWriter json;
  json.begin_object().field("total", total).field("total_groups", output.groups.size());
  json.objects("groups", at_most(output.limit.value_or(SIZE_MAX), output.groups),
               [&](const TransactionGroup* group) {
                 write_name(json, output.survey.labels[group->label]);
                 write_summary(json, *group);
                 if (output.is_brief) return;
                 GroupWriter writer(json, output, *group);
                 writer.write_path();
                 writer.write_factors();
                 writer.write_variants();
                 writer.write_outliers();
                 writer.write_over_time(output.buckets.value_or(kDefaultBuckets));
               });
  return json.warnings(output.warnings).end_object().take();
}

}  // namespace tickline::reports
