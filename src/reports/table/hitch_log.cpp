#include "reports/table/hitch_log.hpp"

#include <fmt/core.h>

#include "analysis/common/caveats.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

// Of the frame's length.
constexpr double kDefaultMinShare = 0.05;

Nanos mean_ns(const store::ZoneStats& hitches) {
  return hitches.count == 0 ? 0 : hitches.total_ns / hitches.count;
}

std::string figures_text(const store::ZoneStats& hitches) {
  return fmt::format("mean {}, longest {}", format_duration(mean_ns(hitches)),
                     format_duration(hitches.max_ns));
}

void write_figures(JsonWriter& json, std::string_view key, const store::ZoneStats& hitches) {
  json.key(key).begin_object().field("count", hitches.count).field("total_ns", hitches.total_ns);
  json.field("mean_ns", mean_ns(hitches)).field("max_ns", hitches.max_ns).end_object();
}

}  // namespace

HitchLog::HitchLog(const Arguments& arguments)
    : window_(arguments), selection_(arguments), minimum_(minimum_size(arguments)) {
  if (const std::int64_t depth = arguments.count("depth").value_or(0)) max_depth_ = depth;
}

void HitchLog::restart(std::optional<FrameSetId> set) {
  window_.set = set;
  watch_.reset();
}

void HitchLog::start(store::Reader& reader) {
  const std::optional<FrameSetId> set = window_.resolve_set(reader);
  if (!set) throw RequestError(std::string(kNoFramesMarked));
  watch_.emplace(*set, window_.source.budget_ns(), selection_.range());
  set_title_ = source_title(reader.catalog(), analysis::source_of(reader.catalog(), *set));
}

void HitchLog::advance(store::Reader& reader, bool is_last,
                       const std::function<void(const analysis::LiveHitch&)>& visit) {
  try {
    if (!watch_) start(reader);
  } catch (const RequestError&) {
    if (is_last) throw;
    return;
  }
  if (raw(watch_->set()) >= reader.catalog().frame_sets.size()) {
    throw Error(reader.database().name() + ": was replaced by another capture");
  }
  watch_->advance(reader, is_last, visit);
}

std::string HitchLog::entry(store::Reader& reader, const analysis::LiveHitch& hitch,
                            const Style& style) const {
  const Frame& frame = hitch.frame;
  const Nanos end_ns = saturating_add(frame.start_ns, frame.duration_ns);
  const auto share_ns =
      static_cast<Nanos>(minimum_.share.value_or(kDefaultMinShare) *
                         static_cast<double>(std::min(frame.duration_ns, kMaxTime)));
  const analysis::TreeQuery query{
      .selection = {{frame.start_ns, end_ns}, selection_.resolve(reader.catalog()).tracks},
      .max_depth = max_depth_,
      .min_ns = minimum_.time_ns.value_or(share_ns),
      .frames = analysis::FrameWindow{frame.set, {{frame.start_ns, end_ns, frame.index}}}};
  analysis::Tree tree = analysis::zone_tree(reader, query);
  tree.weight_ns = frame.duration_ns;  // Shares are of the frame, which zones need not fill.
  const TreeOutput output{reader.catalog(), query, tree};
  std::vector<Warning> warnings = analysis::caveats(reader, query.selection);
  // Only what this frame lacks. The rest is true of the whole capture, and is said once.
  std::erase_if(warnings, [](const Warning& warning) {
    return !warning.code.starts_with("dropped") && warning.code != "paused" &&
           warning.code != "damaged_events";
  });

  if (style.json) {
    JsonWriter json;
    json.begin_object().field("kind", "hitch").field("set", reader.catalog()[frame.set].name);
    json.field("index", frame.index).field("start_ns", frame.start_ns);
    json.field("duration_ns", frame.duration_ns).field("separate", hitch.is_separate);
    write_budget(json, hitch.budget);
    output.write_nodes(json);
    return json.warnings(warnings).end_object().take();
  }
  std::string text = fmt::format(
      "Hitch: {} frame {} at {} took {}, budget {}{}\n", terminal_text(set_title_), frame.index,
      format_duration(frame.start_ns), format_duration(frame.duration_ns),
      format_duration(hitch.budget.limit_ns), hitch.is_separate ? "" : ", soon after another");
  text += tree.nodes.empty() ? "No long zone began in it; see --min, and `tickline why`.\n"
                             : output.table(style.width);
  for (const Warning& warning : warnings) {
    text += fmt::format("warning: {}\n", terminal_text(warning.message));
  }
  return text + "\n";
}

std::string HitchLog::totals(const Style& style) const {
  const analysis::HitchTotals totals = watch_ ? watch_->totals() : analysis::HitchTotals{};
  const std::optional<analysis::Budget> budget = watch_ ? watch_->budget() : std::nullopt;
  if (style.json) {
    JsonWriter json;
    json.begin_object().field("kind", "totals").field("frames", totals.frames);
    if (budget) write_budget(json, *budget);
    write_figures(json, "hitches", totals.all);
    write_figures(json, "separate_hitches", totals.separate);
    return json.end_object().take();
  }
  if (!budget || totals.frames == 0) return "No frames have been checked.\n";
  std::string text =
      fmt::format("{}: {} in {}, over {}\n", terminal_text(set_title_),
                  format_count(totals.all.count, "hitch", "hitches"),
                  format_count(totals.frames, "frame", "frames"), budget_text(*budget));
  if (totals.all.count == 0) return text;
  return text + fmt::format("  all: {}\n  {} not within {} of the one before: {}\n",
                            figures_text(totals.all), format_count(totals.separate.count),
                            format_duration(analysis::kSeparateHitchNs),
                            figures_text(totals.separate));
}

}  // namespace tickline::reports
