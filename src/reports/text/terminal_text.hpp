#pragma once

#include <string>
#include <string_view>

namespace tickline::reports {

// The text as one line that cannot command a terminal: control characters, marks that reorder text
// and bytes that are not UTF-8 become escapes such as \n, \x1b and \u202e.
std::string terminal_text(std::string_view text);

// How many columns of a terminal the result of terminal_text() takes.
std::size_t display_width(std::string_view text);

// Shortens the result of terminal_text() to a width, with an ellipsis in place of its middle.
std::string fit_width(std::string_view text, std::size_t width);

}  // namespace tickline::reports
