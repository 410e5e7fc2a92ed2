#pragma once

#include <string>
#include <string_view>

namespace tickline::reports {

// Appends text as a cell of RFC 4180 that stays text. What a spreadsheet would take for a formula
// gets a leading apostrophe, and control characters other than line feed and tab become the escapes
// of terminal_text().
void append_csv_text(std::string& line, std::string_view text);

}  // namespace tickline::reports
