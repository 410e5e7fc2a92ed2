#pragma once

// Writes OTLP and Jaeger JSON for tests, and reads back what was imported.

#include <string>
#include <string_view>

#include "importing.hpp"

namespace tickline::test {

// Spans start at this Unix time plus what the test says. It is far beyond 2^53.
inline constexpr Nanos kEpochNs = 1'800'000'000'000'000'000;

// Ids are short hex, and the trace's is "a". `more` is further keys, each after a comma.
std::string otlp_span(std::string_view name, std::string_view id, std::string_view parent,
                      Nanos start_ns, Nanos end_ns, std::string_view more = "");
std::string otlp_attribute(std::string_view key, std::string_view type, std::string_view value);
std::string otlp_resource(std::string_view service);
// An element of "resourceSpans", and a request with only that.
std::string otlp_group(std::string_view service, const Lines& spans);
std::string otlp_request(std::string_view service, const Lines& spans);

// Of the process "p1".
std::string jaeger_span(std::string_view name, std::string_view id, std::int64_t start_us,
                        std::int64_t duration_us, std::string_view more = "");
std::string jaeger_trace(std::string_view service, const Lines& spans);
std::string jaeger_reply(const Lines& traces);

std::string joined(const Lines& parts, std::string_view separator = ",");

// Each text is a file of one import.
MemorySink import_span_files(const Lines& texts);

std::string service_of(const MemorySink& sink, const Step& step);
std::string name_of(const MemorySink& sink, const Step& step);
// "service:name start+duration", then "<parent" with the parent's name or "?", and words for what
// is unusual. In the order of delivery.
Lines steps_of(const MemorySink& sink);

}  // namespace tickline::test
