#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/events.hpp"

namespace tickline::cli {

// To stdout, as it is. Throws if it cannot be written.
void print_result(std::string_view text);
// A piece of a long result, to any stream. Progress goes on showing unless that is a terminal.
void print_piece(int fd, std::string_view text, const std::string& name);

// These write lines that start "tickline: " to stderr, made safe for a terminal.
void print_note(std::string_view text);
void print_warnings(const std::vector<Warning>& warnings);

// 0 if the descriptor is not a terminal.
std::size_t terminal_width(int fd);
// Whether it is a terminal whose cursor can be moved.
bool can_redraw(int fd);

// As it is. Nothing is to be done if this fails.
void write_to_stderr(std::string_view text);
// Safe for stderr's terminal, and no longer than one of its rows.
std::string fit_to_stderr(std::string_view text);

// Draws a line on stderr in place of the last such one, unless the terminal is in other use. Empty
// text erases it, and so does whatever is printed here. Any thread may call it.
void show_passing_line(std::string_view text);

}  // namespace tickline::cli
