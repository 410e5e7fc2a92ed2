#include <fmt/core.h>

#include "reports/text/units.hpp"
#include "reports/why/answers.hpp"
#include "reports/why/why_json.hpp"
#include "reports/why/why_notes.hpp"
#include "reports/why/why_text.hpp"

namespace tickline::reports {
namespace {

using store::Catalog;

std::string no_hitch_sentence(const WhyFindings& findings) {
  if (findings.subjects.empty()) return std::string(kNoFramesText);
  const std::int64_t count = findings.survey->frames;
  if (count == 0) return "No hitches: there are no frames here.";
  return fmt::format("No hitches: {} within budget.",
                     findings.subjects.front().series.source().set
                         ? format_count(count, "frame is", "frames are")
                         : format_count(count, "instance is", "instances are"));
}

std::string headline(const Catalog& catalog, const WhyFindings& findings) {
  if (findings.subject == nullptr) return no_hitch_sentence(findings);
  const analysis::Explanation& explanation = findings.explanation;
  const analysis::FrameSource& source = findings.subject->series.source();
  std::string text = source_title(catalog, source);
  if (const std::optional<std::int64_t> index = findings.index()) {
    text = fmt::format("{} {} of {}", source.set ? "Frame" : "Instance", *index, text);
  }
  text += " at " + format_duration(explanation.frame.start_ns);
  if (explanation.track) text += fmt::format(" on '{}'", catalog.display_name(*explanation.track));
  text += " took " + format_duration(explanation.frame.duration_ns);

  if (!explanation.track) return text + ". Its process has no thread to examine.";
  if (explanation.compared.empty() && findings.subject->series.durations().count() <= 1) {
    return text + ". There is no other to compare it with.";
  }
  const std::string typical = format_duration(explanation.typical_ns);
  if (explanation.excess_ns() == 0) {
    return text + fmt::format(", no longer than the typical {}.", typical);
  }
  return text +
         fmt::format(": {} more than the typical {}, {} {}.",
                     format_duration(explanation.excess_ns()), typical,
                     findings.budget.is_broken_by(explanation.frame) ? "and over" : "but within",
                     budget_text(findings.budget));
}

Narration narrate(const Catalog& catalog, const WhyFindings& findings) {
  Narration narration{headline(catalog, findings),
                      surrounding_sentences(catalog, findings.explanation)};
  if (findings.explanation.typical_ns > findings.budget.limit_ns) {
    narration.notes.emplace_back(
        "Typical ones are over the budget too; `tickline tree` shows where their time goes.");
  }
  return narration;
}

std::string hitches_text(const Catalog& catalog, const analysis::HitchSurvey& survey,
                         const Style& style) {
  Table table({{"hitches"},
               {"excess"},
               {"first cause", Table::Align::kLeft},
               {"worst", Table::Align::kLeft}});
  for (std::size_t at = 0; at < std::min(survey.groups.size(), kGroupsInText); ++at) {
    const analysis::HitchGroup& group = survey.groups[at];
    const analysis::Hitch& worst = group.hitches.front();
    table.add_row({format_count(std::ssize(group.hitches)), format_duration(group.excess_ns),
                   group.cause ? cause_title(catalog, *group.cause) : kNoCauseTitle,
                   fmt::format("{} {}: {}", source_title(catalog, worst.subject->series.source()),
                               worst.frame.index, format_duration(worst.frame.duration_ns))});
  }
  return groups_text(table, {"hitches", survey.hitches, survey.examined, survey.groups.size()},
                     style);
}

}  // namespace

void write_answer(JsonWriter& json, const Catalog& catalog, const WhyFindings& findings) {
  const analysis::Explanation& explanation = findings.explanation;
  json.field("index", findings.index());
  if (findings.subject != nullptr) {
    write_source(json, findings.subject->series.source());
    write_budget(json, findings.budget);
    json.field("is_hitch", findings.budget.is_broken_by(explanation.frame));
    write_explanation(json, catalog, explanation);
  } else {
    write_no_explanation(json);
  }
  write_narration(json, catalog, explanation, narrate(catalog, findings));
  if (findings.survey && findings.shows_groups) write_survey(json, catalog, *findings.survey);
}

std::string answer_text(const Catalog& catalog, const WhyFindings& findings, const Style& style) {
  std::string text =
      explanation_text(catalog, findings.explanation, narrate(catalog, findings), style);
  if (findings.survey && findings.shows_groups && findings.survey->hitches > 1) {
    text += "\n" + hitches_text(catalog, *findings.survey, style);
  }
  return text;
}

}  // namespace tickline::reports
