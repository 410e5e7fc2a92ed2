#include <fmt/core.h>

#include "analysis/common/caveats.hpp"
#include "reports/common_options.hpp"
#include "reports/frames/why_json.hpp"
#include "reports/frames/why_notes.hpp"
#include "reports/frames/why_request.hpp"
#include "reports/frames/why_words.hpp"
#include "reports/text/table.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using store::Catalog;

constexpr std::size_t kCausesInText = 4;
constexpr std::size_t kGroupsInText = 20;
constexpr std::size_t kStackLinesInText = 8;
constexpr std::size_t kWidestProse = 100;
constexpr std::size_t kCauseIndent = 13;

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

std::vector<std::string> notes_of(const Catalog& catalog, const WhyFindings& findings) {
  std::vector<std::string> notes = surrounding_sentences(catalog, findings.explanation);
  if (findings.explanation.typical_ns > findings.budget.limit_ns) {
    notes.emplace_back(
        "Typical ones are over the budget too; `tickline tree` shows where their time goes.");
  }
  return notes;
}

std::string why_json(const Catalog& catalog, const WhyFindings& findings,
                     const std::vector<Warning>& warnings) {
  const analysis::Explanation& explanation = findings.explanation;
  JsonWriter json;
  json.begin_object().field("index", findings.index());
  if (findings.subject != nullptr) {
    write_source(json, findings.subject->series.source());
    write_budget(json, findings.budget);
    json.field("is_hitch", findings.budget.is_broken_by(explanation.frame));
    write_explanation(json, catalog, explanation);
  } else {
    json.field("is_hitch", false).field("duration_ns", nullptr).field("typical_ns", nullptr);
    json.key("causes").begin_array().end_array();
  }
  const std::string summary = headline(catalog, findings);
  const std::vector<std::string> notes = notes_of(catalog, findings);
  json.field("summary", summary).key("notes").begin_array();
  for (const std::string& note : notes) json.value(note);
  json.end_array().key("sentences").begin_array().value(summary);
  for (const analysis::Cause& cause : explanation.causes) {
    json.value(cause_text(catalog, cause, explanation.track));
  }
  for (const std::string& note : notes) json.value(note);
  json.end_array();
  if (findings.survey) write_survey(json, catalog, *findings.survey);
  return json.warnings(warnings).end_object().take();
}

// Breaks it into lines that hang under the end of `lead`. Without a terminal it stays one line.
std::string paragraph(const std::string& lead, std::string_view prose, const Style& style) {
  const std::string words = terminal_text(prose);
  if (style.width == 0) return lead + words + "\n";
  std::string text = lead;
  std::size_t column = lead.size();
  for (std::size_t from = 0, to = 0; from < words.size(); from = to + 1) {
    to = std::min(words.find(' ', from), words.size());
    const std::string word = words.substr(from, to - from);
    if (from > 0 && column + 1 + display_width(word) > std::min(style.width, kWidestProse)) {
      text += "\n" + std::string(column = lead.size(), ' ');
    } else if (from > 0) {
      text += ' ';
      ++column;
    }
    text += word;
    column += display_width(word);
  }
  return text + "\n";
}

std::string stack_text(std::string_view stack) {
  std::string text;
  for (std::size_t line = 0; !stack.empty() && line < kStackLinesInText; ++line) {
    const std::size_t end = std::min(stack.find('\n'), stack.size());
    text += std::string(kCauseIndent, ' ') + "  at " + terminal_text(stack.substr(0, end)) + "\n";
    stack.remove_prefix(std::min(end + 1, stack.size()));
  }
  return text;
}

std::string groups_text(const Catalog& catalog, const analysis::HitchSurvey& survey,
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
  std::string text =
      survey.examined == survey.hitches
          ? fmt::format("All {} hitches by cause:\n", format_count(survey.hitches))
          : fmt::format("The worst {} of {} hitches by cause; --limit 0 examines all:\n",
                        format_count(survey.examined), format_count(survey.hitches));
  text += table.render(style.width);
  if (survey.groups.size() > kGroupsInText) {
    text +=
        fmt::format("... and {} more; --json lists all\n", survey.groups.size() - kGroupsInText);
  }
  return text;
}

std::string why_text(const Catalog& catalog, const WhyFindings& findings, const Style& style) {
  const analysis::Explanation& explanation = findings.explanation;
  std::string text = paragraph("", headline(catalog, findings), style);
  if (!explanation.causes.empty()) text += '\n';
  for (std::size_t at = 0; at < std::min(explanation.causes.size(), kCausesInText); ++at) {
    const analysis::Cause& cause = explanation.causes[at];
    text +=
        paragraph(fmt::format("{:>{}}  ", "+" + format_duration(cause.excess_ns), kCauseIndent - 2),
                  cause_text(catalog, cause, explanation.track), style);
    text += stack_text(cause.stack);
  }
  if (explanation.causes.size() > kCausesInText) {
    text += fmt::format("{:{}}... and {} smaller; --json lists all\n", "", kCauseIndent,
                        explanation.causes.size() - kCausesInText);
  }
  const std::vector<std::string> notes = notes_of(catalog, findings);
  if (!notes.empty()) text += '\n';
  for (const std::string& note : notes) text += paragraph("  ", note, style);
  if (findings.survey && findings.survey->hitches > 1) {
    text += "\n" + groups_text(catalog, *findings.survey, style);
  }
  return text;
}

Query prepare(const Arguments& arguments, const Style& style) {
  return [request = WhyRequest(arguments, style), style](store::Reader& reader) -> Answer {
    WhyFindings findings;
    request.investigate(reader, findings);
    const analysis::SeriesFrame& frame = findings.explanation.frame;
    const std::vector<Warning> warnings = analysis::caveats(
        reader, {findings.survey ? request.range() : TimeRange{frame.start_ns, frame.end_ns()}});
    return {style.json ? why_json(reader.catalog(), findings, warnings)
                       : why_text(reader.catalog(), findings, style),
            warnings};
  };
}

}  // namespace

Report why_report() {
  using Kind = Option::Kind;
  return {"why",
          "Why a frame or zone was late; by default the worst hitch, and all hitches by cause",
          "  tickline why game.tickline\n"
          "  tickline why game.tickline --set render --index 212\n"
          "  tickline why game.tickline --at 3.5s\n"
          "  tickline why server.json --zone 'handle request' --json",
          {kSetOption,
           kSetIdOption,
           kZoneAsFramesOption,
           {Kind::kValue, "index", "N", "Explain this frame or instance, as `frames` numbers them"},
           {Kind::kValue, "at", "TIME", "Explain the frame or instance that holds this time"},
           {Kind::kValue, "track", "ID", "With --depth and --at: explain the zone at that place"},
           {Kind::kValue, "depth", "N", "That zone's depth, from 0"},
           kBudgetOption,
           kFromOption,
           kToOption,
           {Kind::kValue, "limit", "N",
            "Group the worst N hitches; 0 is all (default: as many as can be examined quickly)"}},
          prepare};
}

}  // namespace tickline::reports
