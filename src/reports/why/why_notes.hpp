#pragma once

#include "analysis/why/explanation.hpp"

namespace tickline::reports {

// What else happened, and what is missing. The sentences hold the capture's text as it is.
std::vector<std::string> surrounding_sentences(const store::Catalog& catalog,
                                               const analysis::Explanation& explanation);

}  // namespace tickline::reports
