// What `record` tells the user, while it runs and at its end.

#pragma once

#include "cli/recording/record_output.hpp"
#include "record/recorder.hpp"

namespace tickline::cli {

std::string progress_line(const record::RecordProgress& progress);
void print_earlier_parts(const RecordOutput& capture);
// What the finished capture holds, or why it is empty. The address is where programs could connect.
void print_summary(const std::string& output, const record::RecordResult& result, bool took_samples,
                   const std::string& address);

}  // namespace tickline::cli
