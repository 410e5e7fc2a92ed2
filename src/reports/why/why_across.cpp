#include "reports/why/why_across.hpp"

#include <fmt/core.h>

#include "analysis/common/caveats.hpp"
#include "analysis/flight/triggers.hpp"
#include "model/step_words.hpp"
#include "reports/flight/trigger_output.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"
#include "reports/why/saved_hitches.hpp"
#include "reports/why/trigger_answer.hpp"
#include "reports/why/why_json.hpp"
#include "reports/why/why_text.hpp"

namespace tickline::reports {
namespace {

struct SavedFile {
  std::string path;
  store::Catalog catalog;
  std::vector<Trigger> triggers;
};

struct Findings {
  std::vector<SavedFile> files;
  SavedHitches::Survey survey;
  std::vector<Warning> warnings;
};

void add_warnings(std::vector<Warning>& all, const std::vector<Warning>& more) {
  for (const Warning& warning : more) {
    const auto known = std::ranges::find(all, warning.code, &Warning::code);
    if (known == all.end()) {
      all.push_back(warning);
    } else {
      known->count = saturating_add(known->count, warning.count);
    }
  }
}

Findings investigate(const Arguments& arguments, const Style& style) {
  const WhyChoice choice(arguments, style);
  const WhyRequest frames(arguments, choice);
  const bool asks_for_loops = arguments.has("loop") || arguments.has("period");
  const bool asks_for_frames = !asks_for_loops && frames.is_asked_for();
  Findings found;
  SavedHitches hitches;
  // A name need not be in every file.
  std::vector<std::string> refusals;
  for (const std::string& path : arguments.texts("file")) {
    style.read_baseline(path, [&](store::Reader& reader) {
      const std::size_t file = found.files.size();
      found.files.push_back({path, reader.catalog(), analysis::read_triggers(reader)});
      add_warnings(found.warnings, analysis::caveats(reader, {}));
      try {
        WhyFindings of_frames;
        UnderrunFindings of_loops;
        if (!asks_for_loops) frames.investigate(reader, of_frames);
        if (!asks_for_frames)
          investigate_underruns(reader, LoopRequest(arguments), choice, of_loops);
        hitches.add(reader, file, of_frames);
        hitches.add(reader, file, of_loops);
      } catch (const RequestError& error) {
        refusals.emplace_back(error.what());
      }
      if (!asks_for_loops && !asks_for_frames)
        hitches.add_transactions(reader, file, found.files.back().triggers);
    });
  }
  if (refusals.size() == found.files.size()) throw RequestError(refusals.front());
  found.survey = hitches.survey();
  return found;
}

void write_group(JsonWriter& json, const Findings& found, const SavedGroup& group) {
  const SavedHitch& worst = group.hitches.front();
  write_group_cause(json, found.files[worst.file].catalog, worst.cause, worst.title.c_str());
  json.field("of", kind_name(worst.of));
  if (!worst.verdict.empty()) json.field("verdict", worst.verdict);
  json.field("count", group.hitches.size()).field("excess_ns", group.excess_ns);
  json.objects("hitches", group.hitches, [&](const SavedHitch& hitch) {
    json.field("file", found.files[hitch.file].path).field("name", hitch.name);
    json.field("index", hitch.index).field("start_ns", hitch.start_ns);
    json.field("duration_ns", hitch.duration_ns);
    if (hitch.trace != TraceId{}) json.field("trace_id", trace_id_text(hitch.trace));
  });
}

std::string survey_json(const Findings& found) {
  const SavedHitches::Survey& survey = found.survey;
  JsonWriter json;
  json.begin_object().objects("files", found.files, [&](const SavedFile& file) {
    json.field("file", file.path).objects("triggers", file.triggers, [&](const Trigger& trigger) {
      write_trigger(json, file.catalog, trigger);
    });
  });
  json.field("hitch_count", survey.hitches + survey.unexamined);
  json.field("examined_hitches", survey.hitches).field("repeated_hitches", survey.repeats);
  json.field("held_hitches", survey.held);
  json.objects("groups", survey.groups,
               [&](const SavedGroup& group) { write_group(json, found, group); });
  return json.warnings(found.warnings).end_object().take();
}

std::string files_text(const Findings& found, const Style& style) {
  Table table({{"file", Table::Align::kLeft}, {"triggers"}, {"worst", Table::Align::kLeft}});
  for (const SavedFile& file : found.files) {
    table.add_row({file.path, format_count(std::ssize(file.triggers)),
                   file.triggers.empty() ? "-" : reason_of(analysis::worst_of(file.triggers))});
  }
  return table.render(style.width);
}

std::string survey_text(const Findings& found, const Style& style) {
  const SavedHitches::Survey& survey = found.survey;
  constexpr auto kLeft = Table::Align::kLeft;
  Table table({{"hitches"}, {"excess"}, {"of", kLeft}, {"first cause", kLeft}, {"worst", kLeft}});
  for (const SavedGroup& group :
       std::span(survey.groups).first(std::min(survey.groups.size(), kGroupsInText))) {
    const SavedHitch& worst = group.hitches.front();
    std::string of = kind_name(worst.of) + (worst.verdict.empty() ? "" : ", " + worst.verdict);
    std::ranges::replace(of, '_', ' ');
    table.add_row({format_count(std::ssize(group.hitches)), format_duration(group.excess_ns), of,
                   worst.title,
                   fmt::format("{}: {} in {}", worst.name, format_duration(worst.duration_ns),
                               found.files[worst.file].path)});
  }
  const std::int64_t all = survey.hitches + survey.unexamined;
  std::string text =
      files_text(found, style) + "\n" +
      (all == 0
           ? "No hitches in these files.\n"
           : groups_text(
                 table, {all == 1 ? "hitch" : "hitches", all, survey.hitches, survey.groups.size()},
                 style));
  if (survey.repeats > 0) text += "A hitch that is in several files counts once.\n";
  if (survey.held > 0) {
    text += fmt::format("Left out: {} while triggers were held off.\n",
                        format_count(survey.held, "hitch", "hitches"));
  }
  return text;
}

// The file with the latest thing for its limit, or else that with the worst trigger of any kind.
std::string file_to_explain(const Findings& found) {
  std::optional<std::pair<Trigger, std::string>> worst;
  for (const SavedFile& file : found.files) {
    if (file.triggers.empty()) continue;
    const Trigger& trigger = analysis::worst_of(file.triggers);
    if (!worst ||
        (trigger.is_lateness() != worst->first.is_lateness() ? trigger.is_lateness()
                                                             : is_worse(trigger, worst->first)))
      worst = {trigger, file.path};
  }
  return worst ? worst->second : found.files.front().path;
}

}  // namespace

bool can_ask_across(const Arguments& arguments) {
  return !arguments.has("trace") && !arguments.has("transaction") && !arguments.has("where");
}

Answer why_across(const Arguments& arguments, const Style& style) {
  for (const char* name : {"index", "at", "from", "to", "track", "depth", "set-id", "loop-id"}) {
    if (arguments.has(name)) {
      throw UsageError(
          fmt::format("--{} means something else in each saved file; give only one", name));
    }
  }
  const Findings found = investigate(arguments, style);
  const std::string survey = style.json ? survey_json(found) : survey_text(found, style);
  for (const char* name : {"set", "zone", "loop"}) {
    if (arguments.has(name)) return {survey, found.warnings};
  }

  const std::string path = file_to_explain(found);
  Answer worst;
  style.read_baseline(
      path, [&](store::Reader& reader) { worst = why_of_trigger_alone(reader, arguments, style); });
  if (!style.json)
    return {fmt::format("{}\n{}\n{}", terminal_text(path), worst.body, survey), found.warnings};
  // The warnings come last in every answer, and the survey has those of all files.
  worst.body.replace(worst.body.rfind(R"(,"warnings":[)"), std::string::npos, "}");
  JsonWriter json;
  json.begin_object().field("file", path).end_object();
  return {joined_objects(json.take(), joined_objects(worst.body, survey)), found.warnings};
}

}  // namespace tickline::reports
