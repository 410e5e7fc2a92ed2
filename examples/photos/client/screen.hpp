#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../common/photo.hpp"

namespace photos {

struct Result {
  std::string title;
  Thumbnail pixels;
  int hue = 0;
};

// In the order in which they are shown: by colour.
std::vector<Result> parse_results(std::string_view body);

class Screen {
 public:
  // Throws unless the device is "budget", "phone" or "tablet".
  explicit Screen(const std::string& device);

  // Fills the screen with a grid of the photos.
  void draw(const std::vector<Result>& results);

 private:
  void draw_tile(const Thumbnail& photo, int left, int top, int side);

  int width_;
  int height_;
  std::vector<std::uint32_t> pixels_;
};

}  // namespace photos
