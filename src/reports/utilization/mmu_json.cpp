#include "reports/json_writer.hpp"
#include "reports/utilization/mmu_answer.hpp"

namespace tickline::reports {
namespace {

using analysis::kPauseSourceNames;
using analysis::kPauseSources;

void write_estimate(JsonWriter& json, const std::string& key, const analysis::BandedValue& estimate,
                    bool is_rough) {
  json.field(key, estimate.value);
  if (is_rough) json.field(key + "_low", estimate.low).field(key + "_high", estimate.high);
}

void write_point(JsonWriter& json, const analysis::CurvePoint& point, bool is_rough) {
  json.field("window_ns", point.window_ns);
  write_estimate(json, "mmu", point.mmu, is_rough);
  for (std::size_t index = 0; index < point.quantiles.size(); ++index) {
    const char* key = index < kPercentiles.size() ? kPercentiles.at(index).key : "p50";
    write_estimate(json, key, point.quantiles[index], is_rough);
  }
  if (point.bounded) json.field("bounded", *point.bounded);
}

void write_worst(JsonWriter& json, const MmuAnswer& answer, const SizeDetails::Worst& worst) {
  const auto& [window, causes] = worst;
  const analysis::SeriesOwner& owner = answer.utilization.owner(window.series);
  json.field("start_ns", window.start_ns).field("duration_ns", window.duration_ns);
  json.field("utilization", window.utilization).field("place", answer.place_of(window));
  json.field("pid", answer.catalog[owner.process].pid).field("track_id", owner.track);
  json.key("lost").begin_object();
  for (std::size_t source = 0; source < kPauseSources; ++source) {
    json.field(kPauseSourceNames.at(source), causes.shares.at(source));
  }
  json.end_object().key("main_pause");
  if (!causes.main_pause) {
    json.value(nullptr);
    return;
  }
  const analysis::PauseInterval& pause = *causes.main_pause;
  const Site& site = answer.catalog[pause.site];
  json.begin_object().field("name", site.name).field("path", site.path);
  json.field("source", kPauseSourceNames.at(raw(pause.source)));
  json.field("track_id", TrackId{pause.track}).field("start_ns", pause.start_ns);
  json.field("duration_ns", pause.end_ns - pause.start_ns).end_object();
}

void write_details(JsonWriter& json, const MmuAnswer& answer, const SizeDetails& details) {
  json.key("worst").begin_object();
  write_point(json, details.point, false);
  json.objects("windows", details.worst,
               [&](const SizeDetails::Worst& worst) { write_worst(json, answer, worst); });
  json.objects("histogram", details.histogram, [&](const analysis::UtilizationBucket& bucket) {
    json.field("low", bucket.low).field("high", bucket.high).field("share", bucket.share);
  });
  json.end_object();
}

}  // namespace

std::string mmu_json(const MmuAnswer& answer) {
  const analysis::Utilization& utilization = answer.utilization;
  const analysis::UtilizationChoice& choice = answer.request.choice;
  const bool is_rough = answer.request.curve.samples > 0;
  JsonWriter json;
  json.begin_object().field("has_pauses", utilization.has_pauses());
  json.field("per_proc", choice.is_per_processor).field("rough", is_rough);
  json.field("from_ns", answer.span().first_ns).field("to_ns", answer.span().last_ns);
  json.field("series", utilization.series().size()).field("processors", answer.processors());
  json.field("mean",
             utilization.series().empty() ? std::nullopt : std::optional(utilization.mean()));
  json.key("sources").begin_array();
  for (std::size_t source = 0; source < kPauseSources; ++source) {
    const analysis::SourceTotal& total = utilization.pauses().totals.at(source);
    json.begin_object().field("name", kPauseSourceNames.at(source));
    json.field("included", choice.includes(static_cast<analysis::PauseSource>(source)));
    json.field("count", total.count).field("total_ns", total.total_ns);
    json.field("max_ns", total.max_ns).end_object();
  }
  json.end_array().objects("curve", answer.curve, [&](const analysis::CurvePoint& point) {
    write_point(json, point, is_rough);
  });
  if (answer.details) write_details(json, answer, *answer.details);
  return json.warnings(utilization.warnings()).end_object().take();
}

}  // namespace tickline::reports
