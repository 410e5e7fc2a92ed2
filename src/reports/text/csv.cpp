#include "reports/text/csv.hpp"

#include "reports/text/terminal_text.hpp"

namespace tickline::reports {
namespace {

bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

}  // namespace

void append_csv_text(std::string& line, std::string_view text) {
  // Some spreadsheets split at semicolons and tabs. Quotes also tell empty text from no value.
  const bool quoted = text.empty() || text.find_first_of(",;\"\n\t") != std::string_view::npos;
  if (quoted) line += '"';
  if (looks_like_formula(text)) line += '\'';
  for (;;) {
    const std::size_t end = quoted ? text.find_first_of("\"\n\t") : std::string_view::npos;
    line += terminal_text(text.substr(0, end));
    if (end == std::string_view::npos) break;
    line.append(text[end] == '"' ? 2 : 1, text[end]);
    text.remove_prefix(end + 1);
  }
  if (quoted) line += '"';
}

}  // namespace tickline::reports
