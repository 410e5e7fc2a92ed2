#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/spans/problems.hpp"
#include "formats/spans/values.hpp"
#include "model/steps.hpp"

namespace tickline::formats::spans {

// OTLP's SpanKind, with its numbers.
enum class Role : std::uint8_t {
  kInternal = 1,
  kServer = 2,
  kClient = 3,
  kProducer = 4,
  kConsumer = 5,
};

// From "server" or "SERVER", and so on. Any other word is kInternal.
Role role_named(std::string_view word);
std::string_view name_of(Role role);

// A span as the reader of its format finds it. The rules that both formats share are here.
class Draft {
 public:
  explicit Draft(Problems& problems) : problems_(problems) {}

  // Starts the next span. Returns false, and notes why, if it cannot be used.
  bool begin(Position position, std::string_view trace_id, std::string_view span_id,
             std::optional<Nanos> start_ns);
  // Without an end that can be true, the span is unfinished.
  void set_end(std::optional<Nanos> end_ns);
  void set_parent(std::string_view span_id);
  // Adds the attribute "link.N", and returns that key.
  std::string add_link(std::string_view trace_id, std::string_view span_id);
  void add_event(std::optional<Nanos> time_ns, Severity severity, std::string_view text,
                 const AttributeList& event_attributes);
  void set_name(std::string_view name);

  std::string_view name() const { return name_; }
  // For unpack_events().
  std::string_view events() const { return events_; }

  Step step;  // Without its track, site and kind.
  Role role = Role::kInternal;
  AttributeList attributes;

 private:
  std::string_view shortened(std::string_view text);

  Problems& problems_;
  Position position_ = 0;
  std::string_view name_;
  std::string events_;
  int link_count_ = 0;
};

// `attributes` are packed.
using EventVisitor = std::function<void(const Message& message, std::string_view attributes)>;
void unpack_events(std::string_view events, const EventVisitor& visit);

}  // namespace tickline::formats::spans
