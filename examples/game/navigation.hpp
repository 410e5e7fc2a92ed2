#pragma once

#include <string>
#include <vector>

#include "geometry.hpp"

namespace game {

// A character for each cell: '#' is a wall, and the border is all wall.
using Level = std::string;

Level generate_level(Random& random);
int random_open_cell(const Level& level, Random& random);

// A shortest path as cells, the last step first. Empty if there is none.
std::vector<int> find_path(const Level& level, int from, int to);

}  // namespace game
