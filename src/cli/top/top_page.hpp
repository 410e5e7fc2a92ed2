#pragma once

#include <string>
#include <vector>

#include "cli/top/followed_capture.hpp"
#include "cli/top/full_screen.hpp"
#include "model/definitions.hpp"

namespace tickline::cli {

// What the screen of `top` says, and where.
struct TopPage {
  std::string name;  // Of the capture.
  FollowedCapture::State state = FollowedCapture::State::kStarting;
  bool is_paused = false;
  std::string mode;    // "flat, by inclusive time"
  std::string frames;  // The line about them.
  std::vector<Group> groups;
  std::vector<std::string> chosen_groups;
  std::vector<std::string> body;
  std::size_t scroll = 0;
  std::vector<std::string> notes;
  std::string reply;  // To the last key.

  void set_body(std::string_view text);
  // Also brings the scroll back within the body.
  std::vector<FullScreen::Line> lay_out(FullScreen::Size size);
};

inline constexpr std::string_view kTopHelp =
    "\n"
    "left, right, g, G  Choose a group; a shows all\n"
    "space              Switch it on or off in the program\n"
    "t                  Flat or tree\n"
    "+, -               More or fewer levels of the tree\n"
    "s                  Sort by the next column\n"
    "n, c, i, e         Sort by name, calls, inclusive, exclusive\n"
    "f                  The next frame set\n"
    "h                  The hitch log\n"
    "p                  Pause or go on\n"
    "up, down, j, k     Scroll; also page up, page down, home, end\n"
    "?                  This help; Esc goes back to the table\n"
    "q                  Quit\n"
    "\n"
    "Figures are of each frame's total, not of single calls.\n"
    "incl is with a zone's children, and excl without them.\n";

}  // namespace tickline::cli
