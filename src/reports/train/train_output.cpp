#include "reports/train/train_output.hpp"

#include <fmt/format.h>

#include "reports/json_writer.hpp"
#include "reports/text/table.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::train::Errors;
using analysis::train::Predictor;
using analysis::train::Score;
using analysis::train::Training;

void write_errors(JsonWriter& json, std::string_view key, const Errors& errors) {
  json.key(key).begin_object().field("mean_ns", errors.mean_ns);
  json.field("p50_ns", errors.p50_ns).field("p90_ns", errors.p90_ns).end_object();
}

void write_score(JsonWriter& json, const Score& score) {
  json.field("held_out", score.held_out);
  write_errors(json, "error", score.model);
  write_errors(json, "baseline_error", score.baseline);
}

void write_predictor(JsonWriter& json, std::string_view key, const Predictor& predictor) {
  json.key(key).begin_object();
  json.field("trained_on", predictor.trained_on).field("leaves", predictor.leaves);
  json.key("features").begin_array();
  for (const char* feature : predictor.features) json.value(feature);
  json.end_array();
  write_score(json, predictor.score);
  json.end_object();
}

std::string describe(std::string_view name, const Predictor& predictor) {
  return fmt::format("{}: {} from {}, {}\n", name, format_count(predictor.leaves, "leaf", "leaves"),
                     format_count(predictor.trained_on, "response", "responses"),
                     predictor.features.empty()
                         ? "a constant"
                         : fmt::format("by {}", fmt::join(predictor.features, ", ")));
}

}  // namespace

std::string training_json(const Training& training) {
  JsonWriter json;
  json.begin_object().field("model_version", kTlModelVersion);
  json.field("model_bytes", training.model.size()).field("transactions", training.transactions);
  write_predictor(json, "downlink", training.downlink);
  write_predictor(json, "client", training.client);
  json.key("remaining").begin_object();
  write_score(json, training.remaining);
  return json.end_object().warnings(training.warnings).end_object().take();
}

std::string training_text(const Training& training, std::size_t width) {
  Table table({{"Error", Table::Align::kLeft},
               {"Held out"},
               {"Mean"},
               {"p50"},
               {"p90"},
               {"Baseline mean"},
               {"Baseline p90"}});
  const auto add_row = [&](const char* name, const Score& score) {
    table.add_row({name, format_count(score.held_out), format_duration(score.model.mean_ns),
                   format_duration(score.model.p50_ns), format_duration(score.model.p90_ns),
                   format_duration(score.baseline.mean_ns),
                   format_duration(score.baseline.p90_ns)});
  };
  add_row("downlink", training.downlink.score);
  add_row("client", training.client.score);
  add_row("remaining", training.remaining);
  return fmt::format("{}{}\n{}\nThe baseline always predicts the median.\n",
                     describe("downlink", training.downlink), describe("client", training.client),
                     table.render(width));
}

}  // namespace tickline::reports
