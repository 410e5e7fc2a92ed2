#pragma once

#include <vector>

#include "job_pool.hpp"
#include "navigation.hpp"

namespace game {

struct Guard {
  int cell = 0;
  int goal = 0;
  bool needs_path = false;
  std::vector<int> path;
};

// Guards patrol the level. A few get a new goal each frame, which spreads the cost of the searches.
class Guards {
 public:
  Guards(Level level, Random& random);

  // Gives every guard a new goal at once.
  void raise_alarm(Random& random);
  void update(JobPool& jobs, Random& random);
  const std::vector<Guard>& all() const { return guards_; }

 private:
  void redirect(Guard& guard, Random& random) const;

  Level level_;
  std::vector<Guard> guards_;
  std::size_t next_turn_ = 0;
};

}  // namespace game
