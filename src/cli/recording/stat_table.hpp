#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "record/recorder.hpp"

namespace tickline::cli {

// What tl_read_stats() gives a process: the flat table of its last 60 frames, with its zones and
// times by falling mean, then its counters, then its memory. It is empty until the capture holds a
// frame of the process. Throws an Error if the capture cannot be read.
std::vector<tl_stat_row> stat_table(const std::string& capture_path, pid_t pid);

}  // namespace tickline::cli
