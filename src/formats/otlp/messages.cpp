#include "formats/otlp/messages.hpp"

#include <array>
#include <string>
#include <utility>

#include "formats/json/decimal.hpp"

namespace tickline::formats::otlp {
namespace {

using spans::AttributeList;
using spans::Draft;
using spans::Role;

enum class ValueType : std::uint8_t { kText, kInteger, kReal, kBoolean, kArray, kMap, kPlain };

struct AnyValue {
  ValueType type;
  const JsonNode* content;
};

// A value that is not wrapped as OTLP demands is taken as the plain JSON that it is.
AnyValue unwrap(const JsonNode& value) {
  if (value.type != JsonNode::Type::kObject) return {ValueType::kPlain, &value};
  bool is_empty = true;
  for (const JsonNode& member : value) {
    if (member.is_null()) continue;
    is_empty = false;
    const std::string_view key = member.key;
    if (key == "stringValue" || key == "string_value") return {ValueType::kText, &member};
    if (key == "intValue" || key == "int_value") return {ValueType::kInteger, &member};
    if (key == "doubleValue" || key == "double_value") return {ValueType::kReal, &member};
    if (key == "boolValue" || key == "bool_value") return {ValueType::kBoolean, &member};
    if (key == "bytesValue" || key == "bytes_value") return {ValueType::kText, &member};
    if (key == "arrayValue" || key == "array_value") return {ValueType::kArray, &member["values"]};
    if (key == "kvlistValue" || key == "kvlist_value") return {ValueType::kMap, &member["values"]};
  }
  return {ValueType::kPlain, is_empty ? &kNullJson : &value};
}

void append_as_json(std::string& out, const AnyValue& value) {
  const bool is_map = value.type == ValueType::kMap;
  if (!is_map && value.type != ValueType::kArray) {
    const bool is_word = value.type != ValueType::kText && value.type != ValueType::kPlain &&
                         !value.content->text.empty();
    is_word ? void(out += value.content->text) : spans::append_json(out, *value.content);
    return;
  }
  out += is_map ? '{' : '[';
  std::string_view separator;
  for (const JsonNode& item : *value.content) {
    out += std::exchange(separator, ",");
    if (is_map) {
      spans::append_json_string(out, item["key"].text);
      out += ':';
    }
    append_as_json(out, unwrap(is_map ? item["value"] : item));
  }
  out += is_map ? '}' : ']';
}

void add_value(std::string_view key, const AnyValue& value, AttributeList& attributes) {
  const JsonNode& content = *value.content;
  if (value.type == ValueType::kArray || value.type == ValueType::kMap) {
    std::string text;
    append_as_json(text, value);
    attributes.add_text(key, text);
  } else if (value.type == ValueType::kPlain || content.is_structure()) {
    attributes.add_json(key, content);
  } else if (value.type == ValueType::kText) {
    attributes.add_text(key, content.text);
  } else if (value.type == ValueType::kInteger) {
    attributes.add_number(key, content.text);
  } else if (value.type == ValueType::kReal) {
    attributes.add_real(key, content.text);
  } else {
    attributes.add_boolean(key, content.text == "true");
  }
}

// Visits the key and value of each attribute of a message.
template <typename Visitor>
void for_each_attribute(const JsonNode& message, const Visitor& visit) {
  const JsonNode& list = message["attributes"];
  const bool is_plain_map = list.type == JsonNode::Type::kObject;
  for (const JsonNode& item : list) {
    visit(is_plain_map ? item.key : item["key"].text, unwrap(is_plain_map ? item : item["value"]));
  }
}

void add_attributes(const JsonNode& message, AttributeList& attributes) {
  for_each_attribute(message, [&](std::string_view key, const AnyValue& value) {
    add_value(key, value, attributes);
  });
}

void add_unless_empty(std::string_view key, const JsonNode& value, AttributeList& attributes) {
  if (!value.text.empty()) attributes.add_text(key, value.text);
}

std::optional<Nanos> read_unix_nano(const JsonNode& time) {
  if (time.type != JsonNode::Type::kObject) return spans::read_time(time, 0);
  // Some releases of the JavaScript SDK wrote two halves, of which the low one may be negative.
  const std::int64_t low = parse_scaled_decimal(time["low"].text, 0);
  const std::int64_t high = parse_scaled_decimal(time["high"].text, 0);
  if (low == kBadDecimal || high < 0 || high > kMaxTime >> 32) return std::nullopt;
  return high << 32 | static_cast<std::uint32_t>(low);
}

// Tools that hold every number as a real write 2 as 2.0.
std::string_view integer_text(const JsonNode& node) {
  const std::string_view text = node.text;
  const std::size_t point = text.find_last_not_of('0');
  return point != std::string_view::npos && text[point] == '.' ? text.substr(0, point) : text;
}

Role read_role(std::string_view kind) {
  if (kind.size() == 1 && kind[0] >= '1' && kind[0] <= '5') return static_cast<Role>(kind[0] - '0');
  // The last word of SPAN_KIND_SERVER.
  return spans::role_named(kind.substr(kind.rfind('_') + 1));
}

void read_status(const JsonNode& status, Draft& draft) {
  const std::string_view code = integer_text(status["code"]);
  draft.step.has_error = code == "2" || code.ends_with("ERROR") || code == "Error";
  if (draft.step.has_error || code == "1" || code.ends_with("OK") || code == "Ok") {
    draft.attributes.add_text("otel.status_code", draft.step.has_error ? "ERROR" : "OK");
  }
  add_unless_empty("otel.status_description", status["message"], draft.attributes);
}

void read_link(const JsonNode& link, Draft& draft) {
  const std::string_view trace_id = link.member("traceId", "trace_id").text;
  const std::string_view span_id = link.member("spanId", "span_id").text;
  const std::string prefix = draft.add_link(trace_id, span_id) + ".";
  for_each_attribute(link, [&](std::string_view key, const AnyValue& value) {
    add_value(prefix + std::string(key), value, draft.attributes);
    // This is how a FOLLOWS_FROM reference is translated to OTLP.
    if (key == "opentracing.ref_type" && value.content->text == "follows_from" &&
        spans::read_trace_id(trace_id) == draft.step.trace &&
        spans::read_span_id(span_id) == draft.step.parent) {
      draft.step.awaited = Awaited::kNo;
    }
  });
}

void read_event(const JsonNode& event, Draft& draft) {
  AttributeList attributes;
  add_attributes(event, attributes);
  const std::string_view name = event["name"].text;
  draft.add_event(read_unix_nano(event.member("timeUnixNano", "time_unix_nano")),
                  name == "exception" ? Severity::kError : Severity::kInfo,
                  name.empty() ? "event" : name, attributes);
}

void read_dropped_counts(const JsonNode& span, AttributeList& attributes) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kNames{{
      {"droppedAttributesCount", "dropped_attributes_count"},
      {"droppedEventsCount", "dropped_events_count"},
      {"droppedLinksCount", "dropped_links_count"},
  }};
  for (const auto& [name, snake_name] : kNames) {
    const std::string_view count = integer_text(span.member(name, snake_name));
    if (!count.empty() && count != "0") {
      attributes.add_number("otel." + std::string(snake_name), count);
    }
  }
}

}  // namespace

void read_resource(const JsonNode& resource, AttributeList& attributes) {
  add_attributes(resource, attributes);
}

void read_scope(const JsonNode& scope, AttributeList& attributes) {
  add_unless_empty("otel.scope.name", scope["name"], attributes);
  add_unless_empty("otel.scope.version", scope["version"], attributes);
  add_attributes(scope, attributes);
}

bool read_span(const JsonNode& span, spans::Position position, Draft& draft) {
  if (!draft.begin(position, span.member("traceId", "trace_id").text,
                   span.member("spanId", "span_id").text,
                   read_unix_nano(span.member("startTimeUnixNano", "start_time_unix_nano")))) {
    return false;
  }
  draft.set_end(read_unix_nano(span.member("endTimeUnixNano", "end_time_unix_nano")));
  draft.set_parent(span.member("parentSpanId", "parent_span_id").text);
  draft.set_name(span["name"].text);
  draft.role = read_role(integer_text(span["kind"]));
  if (draft.role != Role::kInternal) draft.attributes.add_text("span.kind", name_of(draft.role));
  read_status(span["status"], draft);
  add_unless_empty("w3c.tracestate", span.member("traceState", "trace_state"), draft.attributes);
  read_dropped_counts(span, draft.attributes);
  add_attributes(span, draft.attributes);
  for (const JsonNode& link : span["links"]) read_link(link, draft);
  for (const JsonNode& event : span["events"]) read_event(event, draft);
  return true;
}

}  // namespace tickline::formats::otlp
