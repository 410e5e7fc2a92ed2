#pragma once

#include "cli/command.hpp"
#include "record/flight/flight_sink.hpp"

namespace tickline::cli {

// --keep, and those that need it.
std::vector<Option> flight_options();
// Nothing without --keep.
std::optional<record::FlightOptions> to_flight_options(const Arguments& arguments);

}  // namespace tickline::cli
