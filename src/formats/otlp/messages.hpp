#pragma once

// The messages of opentelemetry/proto/trace/v1/trace.proto, as JSON. What OTLP has fields for and a
// step has not becomes the attribute that OpenTelemetry's exporters to other formats give it.

#include "formats/json/tree.hpp"
#include "formats/spans/draft.hpp"

namespace tickline::formats::otlp {

void read_resource(const JsonNode& resource, spans::AttributeList& attributes);
void read_scope(const JsonNode& scope, spans::AttributeList& attributes);
// Returns false if the span cannot be used.
bool read_span(const JsonNode& span, spans::Position position, spans::Draft& draft);

}  // namespace tickline::formats::otlp
