#pragma once

#include <string>

#include "analysis/train/training.hpp"

namespace tickline::reports {

std::string training_json(const analysis::train::Training& training);
std::string training_text(const analysis::train::Training& training, std::size_t width);

}  // namespace tickline::reports
