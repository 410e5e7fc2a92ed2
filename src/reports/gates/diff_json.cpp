#include <algorithm>
#include <array>
#include <span>

#include "model/words.hpp"
#include "reports/gates/diff_output.hpp"
#include "reports/gates/quantity_text.hpp"
#include "reports/transactions/transaction_reports.hpp"

namespace tickline::reports {
namespace {

using analysis::Change;
using analysis::DiffRow;
using analysis::DiffStatus;
using analysis::kComparedPercentiles;
using analysis::SeriesProfile;

enum class List { kZones, kFrameSets, kCounters };

void write_side(JsonWriter& json, std::string_view key, const SeriesProfile* series, List list) {
  json.key(key);
  if (series == nullptr) {
    json.value(nullptr);
    return;
  }
  const auto quantity = [&](const std::string& name, double value) {
    if (list == List::kCounters) {
      json.field(name, value);
    } else {
      json.field(name + "_ns", rounded(value));
    }
  };
  json.begin_object().field("count", series->count);
  if (list != List::kCounters) quantity("total", series->sum);
  if (list == List::kZones) json.field("self_ns", series->self_ns);
  quantity("mean", series->sum / static_cast<double>(series->count));
  quantity("min", series->min);
  quantity("max", series->max);
  for (std::size_t i = 0; i < kComparedPercentiles.size(); ++i) {
    quantity(kComparedPercentiles[i].key, series->percentiles[i].value.middle());
  }
  json.end_object();
}

void write_row(JsonWriter& json, const DiffRow& row, List list) {
  json.field("name", row.name->name).field("path", row.name->path).field("group", row.name->group);
  json.field("status", status_name(row.status, list == List::kCounters));
  json.field("changed", row.status < DiffStatus::kUnclear);
  json.field("group_was_off", row.group_was_off);
  if (list == List::kCounters) {
    const SeriesProfile& either = row.after != nullptr ? *row.after : *row.before;
    json.field("kind", kind_name(either.kind)).field("unit", unit_name(either.unit));
  } else {
    json.field("impact_ns", rounded(row.impact_ns));
  }
  write_side(json, "baseline", row.before, list);
  write_side(json, "current", row.after, list);
  json.key("changes");
  if (row.before == nullptr || row.after == nullptr) {
    json.value(nullptr);
    return;
  }
  json.begin_object();
  for (std::size_t i = 0; i < row.changes.size(); ++i) {
    write_change(json, kComparedPercentiles[i].key, row.changes[i]);
  }
  write_change(json, "mean", row.mean);
  if (list == List::kZones) write_change(json, "calls", row.calls);
  json.end_object();
}

void write_run(JsonWriter& json, std::string_view key, const ComparedRun& run,
               const std::vector<Warning>& warnings) {
  json.key(key).begin_object().field("name", run.name);
  json.field("duration_ns", run.profile.duration_ns).warnings(warnings).end_object();
}

}  // namespace

void write_change(JsonWriter& json, std::string_view key, const Change& change) {
  constexpr std::array kVerdicts{"same", "too_few", "noise", "noise", "up", "down"};
  json.key(key).begin_object().field("change", change.share);
  json.field("verdict", kVerdicts.at(raw(change.verdict))).end_object();
}

const char* status_name(DiffStatus status, bool is_counter) {
  constexpr std::array kNames{"slower", "faster", "mixed",   "more_calls", "fewer_calls",
                              "new",    "gone",   "unclear", "same"};
  if (is_counter && status == DiffStatus::kUp) return "higher";
  if (is_counter && status == DiffStatus::kDown) return "lower";
  return kNames.at(raw(status));
}

std::string diff_json(const DiffOutput& output) {
  const analysis::Diff& diff = output.diff;
  JsonWriter json;
  json.begin_object();
  write_run(json, "baseline", output.baseline, diff.before_warnings);
  write_run(json, "current", output.current, diff.after_warnings);
  json.field("threshold", output.threshold).field("common_change", diff.common_change);
  std::size_t hidden = 0;
  const auto write_list = [&](const char* key, std::span<const DiffRow> rows, List list) {
    const std::size_t shown = std::min(rows.size(), output.limit);
    hidden += rows.size() - shown;
    json.objects(key, rows.first(shown), [&](const DiffRow& row) { write_row(json, row, list); });
  };
  write_list("frame_sets", diff.frame_sets, List::kFrameSets);
  write_list("zones", diff.zones, List::kZones);
  write_list("counters", diff.counters, List::kCounters);
  write_transaction_changes(json, output.transactions, output.limit);
  hidden += output.transactions.size() - std::min(output.transactions.size(), output.limit);
  return json.field("hidden_rows", hidden).warnings(output.warnings).end_object().take();
}

}  // namespace tickline::reports
