#pragma once

#include <cstdint>
#include <string>

namespace tickline::bench {

// One document of OTLP or Jaeger JSON. Returns the number of spans.
std::int64_t write_spans(const std::string& path, std::int64_t size_bytes, bool is_otlp);

}  // namespace tickline::bench
