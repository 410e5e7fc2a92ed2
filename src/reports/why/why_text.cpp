#include "reports/why/why_text.hpp"

#include <fmt/core.h>

#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

constexpr std::size_t kCausesInText = 4;
constexpr std::size_t kStackLinesInText = 8;
constexpr std::size_t kWidestProse = 100;
constexpr std::size_t kCauseIndent = 13;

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

}  // namespace

std::string explanation_text(const store::Catalog& catalog,
                             const analysis::Explanation& explanation, const Narration& narration,
                             const Style& style) {
  std::string text = paragraph("", narration.summary, style);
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
  if (!narration.notes.empty()) text += '\n';
  for (const std::string& note : narration.notes) text += paragraph("  ", note, style);
  return text;
}

std::string groups_text(const Table& table, const GroupCounts& counts, const Style& style) {
  std::string text =
      counts.examined == counts.all
          ? fmt::format("All {} {} by cause:\n", format_count(counts.all), counts.plural)
          : fmt::format("The worst {} of {} {} by cause; --limit 0 examines all:\n",
                        format_count(counts.examined), format_count(counts.all), counts.plural);
  text += table.render(style.width);
  if (counts.groups > kGroupsInText) {
    text += fmt::format("... and {} more; --json lists all\n", counts.groups - kGroupsInText);
  }
  return text;
}

}  // namespace tickline::reports
