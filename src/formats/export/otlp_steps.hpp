#pragma once

#include "formats/export/otlp_writer.hpp"

namespace tickline::formats {

// Writes, whole, each trace whose first step starts in the job's range. Returns how many of the
// capture's messages belong to steps, as the events of imported spans do.
std::int64_t write_steps(store::ExportJob& job, OtlpWriter& writer);

}  // namespace tickline::formats
