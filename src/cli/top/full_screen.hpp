#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace tickline::cli {

// Keys that are no character.
namespace key {
enum : int { kEscape = 0x1b, kUp = 0x100, kDown, kLeft, kRight, kPageUp, kPageDown, kHome, kEnd };
}

// Takes the whole terminal, and gives it back as it was: at its end, on a signal that ends the
// process, and for as long as Ctrl-Z suspends it. There can be only one.
class FullScreen {
 public:
  struct Size {
    std::size_t width = 0;
    std::size_t height = 0;

    bool operator==(const Size&) const = default;
  };

  struct Line {
    enum class Look { kPlain, kBold, kInverse };

    std::string text;  // Any bytes.
    Look look = Look::kPlain;
  };

  // Whether standard input and output are a terminal that can do this.
  static bool is_possible();

  FullScreen();
  FullScreen(const FullScreen&) = delete;
  FullScreen& operator=(const FullScreen&) = delete;
  ~FullScreen();

  static Size size();
  // Cuts the lines to the size. If nothing has changed it writes nothing.
  void draw(const std::vector<Line>& lines);
  // Waits for some, at most this long. Throws if the terminal has gone.
  static std::vector<int> read_keys(std::chrono::milliseconds timeout);

 private:
  std::string drawn_;
  Size drawn_size_;
};

}  // namespace tickline::cli
