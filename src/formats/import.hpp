#pragma once

#include <string>

#include "model/progress.hpp"
#include "model/sink.hpp"

namespace tickline::formats {

class Input;

// Delivers a trace file of any supported format, told by its content. The path "-" is standard
// input. Several files may go into one sink; the caller commits.
//
// Damage is reported to the sink. A file with nothing usable throws Error("<path>: <cause>").
void import_trace(const std::string& path, Sink& sink, const ProgressCallback& progress);
// The same, for a caller that has peeked at the contents.
void import_trace(Input& input, Sink& sink, const ProgressCallback& progress);

}  // namespace tickline::formats
