#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/memory_sink.hpp"

namespace tickline::test {

using Lines = std::vector<std::string>;
using Counts = std::map<std::string, std::int64_t>;

MemorySink import_file(const std::string& path);
MemorySink import_bytes(std::string_view bytes);
// The text of the Error, with the file called "trace"; or "" if it is imported.
std::string refusal_of(std::string_view bytes);

// "name start+duration" in nanoseconds, after a dot for each level of depth, and before
// " unfinished" and " overflow" where they apply. In the order of tracks, then of begins.
Lines zones_of(const MemorySink& sink);
// By code.
Counts warnings_of(const MemorySink& sink);

// An X event, with times in microseconds. `more` is further keys, each after a comma.
std::string x_event(std::string_view name, std::int64_t ts, std::int64_t dur,
                    std::string_view more = "");
// An event of any phase.
std::string event(char phase, std::string_view name, std::int64_t ts, std::string_view more = "");
// A bare array, an event to a line.
std::string trace_of(const Lines& events);
MemorySink import_events(const Lines& events);

std::string repeated(std::string_view text, std::size_t count);

}  // namespace tickline::test
