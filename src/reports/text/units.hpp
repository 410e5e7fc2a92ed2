#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/time.hpp"

namespace tickline::reports {

// `250us`, `16.6ms`, `2s`, `10min`, `1h`; a bare number is nanoseconds. Exact to the nanosecond.
std::optional<Nanos> parse_duration(std::string_view text);
// `64MiB`, `500kB`; a bare number is bytes.
std::optional<std::int64_t> parse_size(std::string_view text);

// Three significant digits, as in "16.7 ms".
std::string format_duration(Nanos duration_ns);
std::string format_size(std::int64_t size_bytes);
// "1,234,567".
std::string format_count(std::int64_t count);
// "1 zone", "2 zones".
std::string format_count(std::int64_t count, std::string_view one, std::string_view many);
// "12.5%".
std::string format_share(Nanos part, Nanos whole);

}  // namespace tickline::reports
