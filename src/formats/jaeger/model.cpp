#include "formats/jaeger/model.hpp"

namespace tickline::formats::jaeger {
namespace {

using spans::AttributeList;
using spans::Draft;

std::optional<Nanos> read_microseconds(const JsonNode& time) {
  return spans::read_time(time, 3);
}

// Values may be strings whatever their type. A whole float64 becomes an integer, because clients in
// JavaScript send every number as a float64.
void add_tag(std::string_view key, const JsonNode& tag, AttributeList& attributes) {
  const JsonNode& value = tag["value"];
  const std::string_view type = value.type == JsonNode::Type::kString ? tag["type"].text : "";
  if (type == "int64" || type == "float64") {
    attributes.add_number(key, value.text);
  } else if (type == "bool") {
    attributes.add_boolean(key, value.text == "true");
  } else {
    attributes.add_json(key, value);
  }
}

void read_tags(const JsonNode& tags, Draft& draft) {
  for (const JsonNode& tag : tags) {
    const std::string_view key = tag["key"].text;
    add_tag(key, tag, draft.attributes);
    if (key == "span.kind") draft.role = spans::role_named(tag["value"].text);
    if (key == "error") draft.step.has_error |= tag["value"].text == "true";
    if (key == "otel.status_code") draft.step.has_error |= tag["value"].text == "ERROR";
  }
}

// As in Jaeger, the parent is the first CHILD_OF in the span's trace, or else its first
// FOLLOWS_FROM. The other references are links.
void read_references(const JsonNode& span, Draft& draft) {
  const JsonNode& references = span["references"];
  const auto follows = [](const JsonNode& reference) {
    return reference["refType"].text == "FOLLOWS_FROM";
  };
  const JsonNode* parent = nullptr;
  for (const JsonNode& reference : references) {
    const std::string_view trace_id = reference["traceID"].text;
    if (!trace_id.empty() && spans::read_trace_id(trace_id) != draft.step.trace) continue;
    if (parent == nullptr || (follows(*parent) && !follows(reference))) parent = &reference;
  }
  // Old releases have a field for the parent.
  draft.set_parent((parent != nullptr ? (*parent)["spanID"] : span["parentSpanID"]).text);
  if (parent != nullptr && follows(*parent)) draft.step.awaited = Awaited::kNo;
  for (const JsonNode& reference : references) {
    if (&reference != parent) draft.add_link(reference["traceID"].text, reference["spanID"].text);
  }
}

Severity severity_of(std::string_view event, std::string_view level) {
  if (event == "exception" || event == "error" || level == "error") return Severity::kError;
  if (level == "warn" || level == "warning") return Severity::kWarning;
  return level == "debug" ? Severity::kDebug : Severity::kInfo;
}

void read_log(const JsonNode& log, Draft& draft) {
  AttributeList attributes;
  std::string_view event;
  std::string_view message = "event";
  std::string_view level;
  for (const JsonNode& field : log["fields"]) {
    const std::string_view key = field["key"].text;
    const std::string_view text = field["value"].text;
    if (key == "event" && event.empty() && !text.empty()) {
      event = text;
      continue;
    }
    if (key == "message") message = text;
    if (key == "level") level = text;
    add_tag(key, field, attributes);
  }
  draft.add_event(read_microseconds(log["timestamp"]), severity_of(event, level),
                  event.empty() ? message : event, attributes);
}

}  // namespace

bool is_span(const JsonNode& span) {
  return !span.member("traceID", "operationName").is_null();
}

void read_process(const JsonNode& process, AttributeList& attributes) {
  const std::string_view name = process["serviceName"].text;
  if (!name.empty()) attributes.add_text("service.name", name);
  for (const JsonNode& tag : process["tags"]) {
    const std::string_view key = tag["key"].text;
    if (name.empty() || key != "service.name") add_tag(key, tag, attributes);
  }
}

bool read_span(const JsonNode& span, spans::Position position, Draft& draft) {
  if (!draft.begin(position, span.member("traceID", "traceId").text,
                   span.member("spanID", "spanId").text, read_microseconds(span["startTime"]))) {
    return false;
  }
  const std::optional<Nanos> duration_ns = read_microseconds(span["duration"]);
  draft.set_end(duration_ns ? std::optional(draft.step.start_ns + *duration_ns) : std::nullopt);
  draft.set_name(span["operationName"].text);
  read_tags(span["tags"], draft);
  read_references(span, draft);
  for (const JsonNode& log : span["logs"]) read_log(log, draft);
  return true;
}

}  // namespace tickline::formats::jaeger
