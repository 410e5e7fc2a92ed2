#pragma once

// Writes the trace formats that Tickline also reads. docs/exporting.md has the mappings.

#include "store/read/export_job.hpp"

namespace tickline::formats {

void export_chrome(store::ExportJob& job);

struct OtlpOptions {
  bool with_zones = false;  // They are written anyway if the capture has no transactions.
  // If it is not 0, each line is a request of about this size. Else all is one request.
  std::size_t request_bytes = 0;
  std::span<const Warning> caveats;  // Of the range. Each resource names them.
};

void export_otlp(store::ExportJob& job, const OtlpOptions& options = {});

}  // namespace tickline::formats
