#pragma once

#include <chrono>
#include <string_view>
#include <vector>

#include "model/events.hpp"
#include "model/progress.hpp"

namespace tickline::cli {

// To stdout, as it is. Throws if it cannot be written.
void print_result(std::string_view text);

// These write lines that start "tickline: " to stderr, made safe for a terminal.
void print_note(std::string_view text);
void print_warnings(const std::vector<Warning>& warnings);

// 0 if the descriptor is not a terminal.
std::size_t terminal_width(int fd);
// Whether it is a terminal whose cursor can be moved.
bool can_redraw(int fd);

// One line on stderr that is redrawn in place, and erased at the end. It shows only on a terminal,
// and only once the work has taken half a second.
class StatusLine {
 public:
  enum class Place {
    kCursor,
    kBottomRow,  // Kept out of the scrolling, for when another program writes to the terminal.
  };

  explicit StatusLine(Place place = Place::kCursor);
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { erase(); }

  // Calls that come faster than the eye are passed over.
  void show(std::string_view text);
  void erase();
  // Shows "<subject>: <stage> 42%". It must not outlive this.
  ProgressCallback progress(std::string subject);

 private:
  bool is_due() const;
  void show_in_bottom_row(const std::string& line);

  Place place_;
  bool enabled_;
  unsigned reserved_row_ = 0;
  bool visible_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace tickline::cli
