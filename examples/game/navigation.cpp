#include "navigation.hpp"

#include <climits>
#include <cstdlib>
#include <queue>

#include "stats.hpp"

namespace game {
namespace {

constexpr char kWall = '#';

int steps_without_walls(int from, int to) {
  return std::abs(from % kWorldSide - to % kWorldSide) +
         std::abs(from / kWorldSide - to / kWorldSide);
}

}  // namespace

Level generate_level(Random& random) {
  Level level(kWorldCells, kWall);
  for (int row = 1; row < kWorldSide - 1; ++row) {
    for (int column = 1; column < kWorldSide - 1; ++column) {
      if (random() % 4 != 0) level[cell_at(column, row)] = '.';
    }
  }
  return level;
}

int random_open_cell(const Level& level, Random& random) {
  while (true) {
    const int cell = static_cast<int>(random() % kWorldCells);
    if (level[cell] != kWall) return cell;
  }
}

// A* search.
std::vector<int> find_path(const Level& level, int from, int to) {
  TL_ZONE_IN(Ai, "(ai)find path");
  using Candidate = std::pair<int, int>;  // The least length of a path through a cell; that cell.
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> frontier;
  std::vector<int> steps(kWorldCells, INT_MAX);
  std::vector<int> previous(kWorldCells);
  steps[from] = 0;
  frontier.emplace(0, from);

  while (!frontier.empty() && frontier.top().second != to) {
    const int cell = frontier.top().second;
    frontier.pop();
    for (const int next : {cell - 1, cell + 1, cell - kWorldSide, cell + kWorldSide}) {
      if (level[next] == kWall || steps[next] <= steps[cell] + 1) continue;
      steps[next] = steps[cell] + 1;
      previous[next] = cell;
      frontier.emplace(steps[next] + steps_without_walls(next, to), next);
    }
  }

  std::vector<int> path;
  if (frontier.empty()) return path;
  for (int cell = to; cell != from; cell = previous[cell]) path.push_back(cell);
  return path;
}

}  // namespace game
