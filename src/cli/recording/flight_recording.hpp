#pragma once

#include "record/flight/flight_sink.hpp"
#include "record/recorder.hpp"

namespace tickline::cli {

struct FlightResult {
  record::RecordResult recording;
  std::string address;      // Where it listened, if it did.
  bool has_failed = false;  // The user has been told why.
  bool is_empty = false;    // There were no events, and the output is an empty capture.
};

// `record --keep`. It tells of each saved file through the options' `on_notice`.
FlightResult record_flight(record::RecordOptions options, const record::FlightOptions& flight,
                           const std::string& output, bool replace);

}  // namespace tickline::cli
