#pragma once

#include <chrono>
#include <string_view>

namespace tickline::cli {

// A line in the bottom row of stderr's terminal, kept out of the scrolling, for when another
// program writes there. It shows after half a second, and is erased at the end.
class StatusRow {
 public:
  StatusRow();
  StatusRow(const StatusRow&) = delete;
  StatusRow& operator=(const StatusRow&) = delete;
  ~StatusRow() { erase(); }

  // Calls that come faster than the eye are passed over.
  void show(std::string_view text);
  void erase();

 private:
  bool enabled_;
  unsigned reserved_row_ = 0;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace tickline::cli
