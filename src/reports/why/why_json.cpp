#include "reports/why/why_json.hpp"

#include <array>

#include "model/words.hpp"

namespace tickline::reports {
namespace {

using analysis::Cause;
using analysis::to_nanos;
using store::Catalog;

void write_place(JsonWriter& json, const analysis::Place& place) {
  json.key("place").begin_object().field("track_id", place.track).field("depth", place.depth);
  json.field("start_ns", place.start_ns).field("duration_ns", place.duration_ns).end_object();
}

void write_identity(JsonWriter& json, const Catalog& catalog, const Cause& cause) {
  json.field("kind", kind_name(cause.kind));
  if (cause.lock) {
    const Lock& lock = catalog[*cause.lock];
    json.field("name", lock.name).field("path", lock.path);
    json.field("is_condition", lock.is_condition).key("holder");
    cause.holders.empty() ? json.value(nullptr)
                          : json.value(catalog.display_name(cause.holders.front().place.track));
  } else if (cause.site) {
    json.field("name", catalog[*cause.site].name).field("path", catalog[*cause.site].path);
  } else {
    json.field("name", "").field("path", "");
  }
  json.field("title", cause_title(catalog, cause));
}

void write_cause(JsonWriter& json, const Catalog& catalog, const Cause& cause,
                 std::optional<TrackId> thread) {
  constexpr std::array kChanges{"longer", "more_often", "new", "moved"};
  write_identity(json, catalog, cause);
  json.field("label", label_of(catalog, cause)).field("text", cause_text(catalog, cause, thread));
  json.field("excess_ns", cause.excess_ns).field("grew_ns", cause.grew_ns);
  json.field("change", kChanges.at(raw(cause.change)));
  json.field("actual_ns", to_nanos(cause.time_ns.late));
  json.field("typical_ns", to_nanos(cause.time_ns.typical));
  json.field("count", to_nanos(cause.count.late)).field("typical_count", cause.count.typical);
  json.field("thread", catalog.display_name(cause.place.track)).field("threads", cause.tracks);
  write_place(json, cause.place);
  write_path(json, catalog, "call_path", cause.call_path);
  json.field("stack", cause.stack);
  json.objects("holders", cause.holders, [&](const analysis::Holder& holder) {
    json.field("thread", catalog.display_name(holder.place.track));
    json.field("lock", catalog[holder.lock].name).field("held_ns", holder.held_ns);
    const bool is_running = holder.state == analysis::CauseKind::kZone;
    json.field("state", is_running ? "running" : kind_name(holder.state));
    write_path(json, catalog, "doing", holder.doing);
    write_place(json, holder.place);
  });
  json.objects("waited_for", cause.waited_for,
               [&](const Cause& work) { write_cause(json, catalog, work, std::nullopt); });
  json.objects("functions", cause.functions, [&](const analysis::GrownFunction& function) {
    json.field("name", function.symbol.function).field("module", function.symbol.module);
    json.field("file", function.symbol.file).field("line", function.symbol.line);
    json.field("excess_ns", function.excess_ns).field("self_excess_ns", function.self_excess_ns);
  });
  json.field("page_faults", to_nanos(cause.page_faults.late));
  json.field("typical_page_faults", cause.page_faults.typical);
}

void write_group(JsonWriter& json, const Catalog& catalog, const analysis::HitchGroup& group) {
  write_group_cause(json, catalog, group.cause, kNoCauseTitle);
  json.field("count", group.hitches.size()).field("excess_ns", group.excess_ns);
  json.objects("hitches", group.hitches, [&](const analysis::Hitch& hitch) {
    write_source(json, hitch.subject->series.source());
    json.field("index", hitch.frame.index).field("start_ns", hitch.frame.start_ns);
    json.field("duration_ns", hitch.frame.duration_ns);
  });
}

}  // namespace

void write_path(JsonWriter& json, const Catalog& catalog, const char* key,
                const analysis::CallPath& path) {
  json.objects(key, path, [&](const analysis::PathStep& step) {
    json.field("name", catalog[step.site].name).field("path", catalog[step.site].path);
    json.field("label", step.label);
  });
}

void write_source(JsonWriter& json, const analysis::FrameSource& source) {
  if (source.set) {
    json.field("set", source.name).field("set_path", source.path).field("set_id", source.set);
  } else {
    json.field("zone", source.name).field("zone_path", source.path);
  }
}

void write_explanation(JsonWriter& json, const Catalog& catalog,
                       const analysis::Explanation& explanation) {
  json.field("start_ns", explanation.frame.start_ns);
  json.field("duration_ns", explanation.frame.duration_ns);
  json.field("typical_ns", explanation.typical_ns).field("excess_ns", explanation.excess_ns());
  json.field("compared_frames", explanation.compared.size());
  json.field("nearby_ns", explanation.nearby_ns);
  json.field("track_id", explanation.track).key("thread");
  explanation.track ? json.value(catalog.display_name(*explanation.track)) : json.value(nullptr);
  json.objects("causes", explanation.causes,
               [&](const Cause& cause) { write_cause(json, catalog, cause, explanation.track); });
  json.objects("messages", explanation.messages, [&](const store::OwnedMessage& message) {
    json.field("id", message.id).field("time_ns", message.time_ns).field("track_id", message.track);
    json.field("severity", severity_name(message.severity)).field("is_marker", message.is_marker);
    json.field("path", message.path).field("text", message.text);
  });
  json.field("hidden_messages", explanation.hidden_messages);
  json.objects("plot_changes", explanation.plot_changes, [&](const analysis::PlotChange& change) {
    const Plot& plot = catalog[change.plot];
    json.field("plot_id", change.plot).field("name", plot.name).field("path", plot.path);
    json.field("unit", unit_name(plot.unit)).field("time_ns", change.time_ns);
    json.field("before", change.before).field("value", change.value);
  });
  json.objects("groups_off", explanation.groups_off, [&](const analysis::GroupOff& group) {
    json.field("name", group.name).field("in_frame", group.in_frame);
    json.field("in_compared_frames", group.in_compared_frames);
  });
  json.field("has_thread_states", explanation.has_thread_states);
  json.field("dropped_events", explanation.dropped_events);
  json.field("unfinished_zones", explanation.unfinished_zones);
}

void write_no_explanation(JsonWriter& json) {
  json.field("is_hitch", false).field("duration_ns", nullptr).field("typical_ns", nullptr);
  json.key("causes").begin_array().end_array();
}

void write_narration(JsonWriter& json, const Catalog& catalog,
                     const analysis::Explanation& explanation, const Narration& narration) {
  json.field("summary", narration.summary).key("notes").begin_array();
  for (const std::string& note : narration.notes) json.value(note);
  json.end_array().key("sentences").begin_array().value(narration.summary);
  for (const Cause& cause : explanation.causes) {
    json.value(cause_text(catalog, cause, explanation.track));
  }
  for (const std::string& note : narration.notes) json.value(note);
  json.end_array();
}

void write_group_cause(JsonWriter& json, const Catalog& catalog,
                       const std::optional<Cause>& first_cause, const char* title) {
  Cause cause = first_cause.value_or(Cause());
  if (cause.kind == analysis::CauseKind::kPreempted) cause.site.reset();
  if (first_cause) {
    write_identity(json, catalog, cause);
  } else {
    json.field("kind", kind_name(cause.kind)).field("name", "").field("path", "");
    json.field("title", title);
  }
  json.key("waited_for");
  if (cause.waited_for.empty()) {
    json.value(nullptr);
  } else {
    write_identity(json.begin_object(), catalog, cause.waited_for.front());
    json.end_object();
  }
}

void write_survey(JsonWriter& json, const Catalog& catalog, const analysis::HitchSurvey& survey) {
  json.field("hitch_count", survey.hitches).field("examined_hitches", survey.examined);
  json.objects("groups", survey.groups,
               [&](const analysis::HitchGroup& group) { write_group(json, catalog, group); });
}

}  // namespace tickline::reports
