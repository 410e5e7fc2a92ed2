#include <fmt/core.h>

#include "reports/cycles/cycles_output.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"
#include "reports/why/answers.hpp"
#include "reports/why/underrun_words.hpp"
#include "reports/why/why_json.hpp"
#include "reports/why/why_text.hpp"

namespace tickline::reports {
namespace {

using analysis::LateCycle;
using analysis::UnderrunGroup;
using store::Catalog;

constexpr std::size_t kViolationsInJson = 1000;

void write_loop_source(JsonWriter& json, const analysis::LoopSource& source) {
  if (source.loop) {
    json.field("loop", source.name).field("loop_path", source.path).field("loop_id", source.loop);
  } else {
    write_source(json, source.zone);
  }
}

void write_cycle(JsonWriter& json, const Catalog& catalog, const UnderrunFindings& findings) {
  const LateCycle& late = *findings.late;
  const analysis::Cycle& cycle = late.cycle;
  const bool has_end = cycle.working_pass().end_ns.has_value();
  const auto if_measured = [&](Nanos time_ns) {
    return has_end ? std::optional(time_ns) : std::nullopt;
  };
  json.field("index", cycle.index);
  write_loop_source(json, *late.source);
  json.field("verdict", verdict_name(late, findings.verdict));
  json.field("is_verdict_inferred", late.is_late() && !has_end);
  json.field("period_ns", cycle.period_ns).field("class", class_name(cycle.kind));
  json.field("work_ns", if_measured(cycle.working_pass().work_ns));
  json.field("typical_work_ns", if_measured(cycle.usual_work_ns));
  json.field("reported_ns", late.reported_ns);
  json.field("budget_ns", analysis::underrun_limit_ns(cycle.period_ns));
  json.field("budget_from", "period").field("is_hitch", late.is_underrun());
  write_explanation(json, catalog, findings.explanation);

  const std::span all(findings.violations);
  json.field("violation_count", all.size());
  json.objects("violations", all.first(std::min(all.size(), kViolationsInJson)),
               [&](const analysis::Violation& one) {
                 json.field("kind", kind_name(one.kind)).field("name", subject_name(catalog, one));
                 json.field("time_ns", one.start_ns).field("duration_ns", one.duration_ns);
                 json.field("size_bytes", one.size_bytes);
               });
}

void write_loops_survey(JsonWriter& json, const Catalog& catalog,
                        const UnderrunFindings& findings) {
  const analysis::UnderrunSurvey& survey = *findings.survey;
  json.field("hitch_count", survey.underruns).field("examined_hitches", survey.examined);
  json.objects("groups", survey.groups, [&](const UnderrunGroup& group) {
    write_group_cause(json, catalog, group.cause, no_cause_title(group));
    json.field("verdict", verdict_name(group.underruns.front(), group.verdict));
    json.field("count", group.underruns.size()).field("excess_ns", group.excess_ns);
    json.objects("hitches", group.underruns, [&](const LateCycle& late) {
      write_loop_source(json, *late.source);
      json.field("index", late.cycle.index).field("start_ns", late.cycle.start_ns);
      json.field("duration_ns", late.cycle.duration_ns);
    });
  });
  std::size_t at = 0;
  json.objects("loops", findings.sources, [&](const analysis::LoopSource& source) {
    write_loop_source(json, source);
    write_violations(json, catalog, findings.summaries[at++]);
  });
}

std::string underruns_text(const Catalog& catalog, const analysis::UnderrunSurvey& survey,
                           const Style& style) {
  constexpr auto kLeft = Table::Align::kLeft;
  Table table(
      {{"underruns"}, {"excess"}, {"callback", kLeft}, {"first cause", kLeft}, {"worst", kLeft}});
  for (const UnderrunGroup& group :
       std::span(survey.groups).first(std::min(survey.groups.size(), kGroupsInText))) {
    const LateCycle& worst = group.underruns.front();
    std::string verdict = verdict_name(worst, group.verdict);
    std::ranges::replace(verdict, '_', ' ');
    table.add_row({format_count(std::ssize(group.underruns)), format_duration(group.excess_ns),
                   verdict,
                   group.cause ? cause_title(catalog, *group.cause) : no_cause_title(group),
                   fmt::format("{} {}: {}", loop_title(catalog, *worst.source), worst.cycle.index,
                               format_duration(worst.cycle.duration_ns))});
  }
  return groups_text(table, {"underruns", survey.underruns, survey.examined, survey.groups.size()},
                     style);
}

}  // namespace

void write_answer(JsonWriter& json, const Catalog& catalog, const UnderrunFindings& findings) {
  if (findings.late) {
    write_cycle(json, catalog, findings);
  } else {
    write_no_explanation(json.field("index", nullptr).field("verdict", nullptr));
  }
  write_narration(json, catalog, findings.explanation, narrate(catalog, findings));
  if (findings.survey && findings.shows_groups) write_loops_survey(json, catalog, findings);
}

std::string answer_text(const Catalog& catalog, const UnderrunFindings& findings,
                        const Style& style) {
  std::string text =
      explanation_text(catalog, findings.explanation, narrate(catalog, findings), style);
  if (!findings.shows_groups) return text;
  if (findings.survey && findings.survey->underruns > 1) {
    text += "\n" + underruns_text(catalog, *findings.survey, style);
  }
  for (std::size_t at = 0; at < findings.summaries.size(); ++at) {
    const analysis::LoopSummary& summary = findings.summaries[at];
    if (summary.violations.empty()) continue;
    text += fmt::format("\nIn all cycles of {}, {}",
                        terminal_text(loop_title(catalog, findings.sources[at])),
                        violations_text(catalog, summary, style));
  }
  return text;
}

}  // namespace tickline::reports
