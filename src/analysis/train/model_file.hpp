#pragma once

#include <string>

#include "analysis/train/tree.hpp"

namespace tickline::analysis::train {

// The bytes that context/deadline_model.h describes.
std::string encode_model(const Tree& downlink, const Tree& client, float usual_round_trip_ns);

}  // namespace tickline::analysis::train
