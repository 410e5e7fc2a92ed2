#pragma once

// The JSON model of Jaeger's query service, which its UI also downloads.

#include "formats/json/tree.hpp"
#include "formats/spans/draft.hpp"

namespace tickline::formats::jaeger {

// As opposed to an OTLP span.
bool is_span(const JsonNode& span);

// Its name becomes the attribute "service.name".
void read_process(const JsonNode& process, spans::AttributeList& attributes);
// Returns false if the span cannot be used.
bool read_span(const JsonNode& span, spans::Position position, spans::Draft& draft);

}  // namespace tickline::formats::jaeger
