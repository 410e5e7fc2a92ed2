#include "formats/spans/draft.hpp"

#include <strings.h>

#include <array>

#include "formats/sort/packing.hpp"
#include "model/step_words.hpp"
#include "model/utf8.hpp"

namespace tickline::formats::spans {
namespace {

constexpr std::array<std::string_view, 5> kRoleNames{"internal", "server", "client", "producer",
                                                     "consumer"};

}  // namespace

Role role_named(std::string_view word) {
  for (std::size_t i = 0; i < kRoleNames.size(); ++i) {
    const std::string_view name = kRoleNames[i];
    if (word.size() == name.size() && strncasecmp(word.data(), name.data(), name.size()) == 0) {
      return static_cast<Role>(i + 1);
    }
  }
  return Role::kInternal;
}

std::string_view name_of(Role role) {
  return kRoleNames[static_cast<std::size_t>(role) - 1];
}

bool Draft::begin(Position position, std::string_view trace_id, std::string_view span_id,
                  std::optional<Nanos> start_ns) {
  position_ = position;
  step = {.trace = read_trace_id(trace_id).value_or(TraceId{}),
          .id = read_span_id(span_id).value_or(0),
          .start_ns = start_ns.value_or(0),
          .awaited = Awaited::kUnknown,
          .is_imported = true};
  role = Role::kInternal;
  attributes.clear();
  events_.clear();
  link_count_ = 0;
  const auto refuse = [&](Problem problem) {
    problems_.note(problem, position);
    return false;
  };
  if (step.trace == TraceId{}) return refuse(Problem::kBadTraceId);
  if (step.id == 0) return refuse(Problem::kBadSpanId);
  // Protobuf writes a time that was never set as 0.
  return step.start_ns != 0 || refuse(Problem::kBadStart);
}

void Draft::set_end(std::optional<Nanos> end_ns) {
  step.finished = end_ns && *end_ns >= step.start_ns && *end_ns <= kMaxTime;
  step.end_ns = step.finished ? end_ns.value_or(0) : step.start_ns;
  if (!step.finished) problems_.note(Problem::kBadEnd, position_);
}

void Draft::set_parent(std::string_view span_id) {
  const std::optional<StepId> parent = read_span_id(span_id);
  if (!parent) problems_.note(Problem::kBadParentId, position_);
  step.parent = parent.value_or(0);
}

void Draft::set_name(std::string_view name) {
  name_ = name.empty() ? "(unnamed)" : shortened(name);
}

std::string Draft::add_link(std::string_view trace_id, std::string_view span_id) {
  const std::optional<TraceId> trace = read_trace_id(trace_id);
  const std::optional<StepId> span = read_span_id(span_id);
  std::string key = "link." + std::to_string(link_count_++);
  attributes.add_text(key, (trace ? trace_id_text(*trace) : std::string(trace_id)) + "/" +
                               (span ? step_id_text(*span) : std::string(span_id)));
  return key;
}

void Draft::add_event(std::optional<Nanos> time_ns, Severity severity, std::string_view text,
                      const AttributeList& event_attributes) {
  const Nanos given_ns = time_ns.value_or(0);
  if (given_ns == 0) problems_.note(Problem::kBadEventTime, position_);
  if (event_attributes.was_cut()) problems_.note(Problem::kHugeAttributes, position_);
  text = shortened(text);
  const std::string_view packed = event_attributes.packed();
  Packer out(events_, sizeof(Nanos) + sizeof severity + 2 * sizeof(std::uint32_t) + text.size() +
                          packed.size());
  out.put(given_ns == 0 ? step.start_ns : given_ns);
  out.put(severity);
  out.put_text<std::uint32_t>(text);
  out.put_text<std::uint32_t>(packed);
}

std::string_view Draft::shortened(std::string_view text) {
  if (text.size() <= kMaxTextBytes) return text;
  problems_.note(Problem::kHugeAttributes, position_);
  return utf8_prefix(text, kMaxTextBytes);
}

void unpack_events(std::string_view events, const EventVisitor& visit) {
  for (Unpacker in(events); !in.rest().empty();) {
    const Message message{.time_ns = in.take<Nanos>(),
                          .severity = in.take<Severity>(),
                          .text = in.take_text<std::uint32_t>()};
    visit(message, in.take_text<std::uint32_t>());
  }
}

}  // namespace tickline::formats::spans
