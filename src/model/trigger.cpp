#include "model/trigger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "model/sink.hpp"
#include "model/step_words.hpp"

namespace tickline {
namespace {

constexpr std::array kKindNames{"call",  "frame", "underrun", "transaction", "signal",
                                "crash", "exit",  "hold",     "release"};

std::string time_text(Nanos time_ns) {
  const auto time = static_cast<double>(time_ns);
  return time < 1e9 ? fmt::format("{:.4g} ms", time / 1e6) : fmt::format("{:.4g} s", time / 1e9);
}

std::pair<int, double> severity_of(const Trigger& trigger) {
  constexpr std::array kRanks{2, 1, 1, 1, 3, 4, 0, 0, 0};
  // A driver's report has no times, and counts as twice the period.
  const double lateness = trigger.limit_ns > 0 ? static_cast<double>(trigger.duration_ns) /
                                                     static_cast<double>(trigger.limit_ns)
                                               : 2;
  return {kRanks.at(raw(trigger.kind)), lateness};
}

template <typename Value>
Value value_of(std::span<const Attribute> attributes, std::string_view key) {
  const auto found = std::ranges::find(attributes, key, &Attribute::key);
  const Value* value = found != attributes.end() ? std::get_if<Value>(&found->value) : nullptr;
  return value != nullptr ? *value : Value{};
}

}  // namespace

const char* kind_name(TriggerKind kind) {
  return kKindNames.at(raw(kind));
}

std::string reason_of(const Trigger& trigger) {
  const std::string& name = trigger.name;
  const std::string took = time_text(trigger.duration_ns);
  const std::string limit = time_text(trigger.limit_ns);
  const std::string detail = name.empty() ? "" : ": " + name;
  switch (trigger.kind) {
    case TriggerKind::kFrame:
      return fmt::format("a frame of '{}' took {}, over its budget of {}", name, took, limit);
    case TriggerKind::kUnderrun:
      if (trigger.limit_ns == 0)
        return fmt::format("the driver of '{}' reported an underrun", name);
      return fmt::format("an underrun of '{}': a cycle took {} for a period of {}", name, took,
                         limit);
    case TriggerKind::kTransaction:
      return fmt::format("a transaction '{}' took {}, over the limit of {}", name, took, limit);
    case TriggerKind::kCall:
      return "the program asked" + detail;
    case TriggerKind::kSignal:
      return "a signal asked" + detail;
    case TriggerKind::kCrash:
      return "a crash" + detail;
    case TriggerKind::kExit:
      return "the end" + detail;
    case TriggerKind::kHold:
      return "triggers are held off";
    default:
      return "triggers are on again";
  }
}

bool is_worse(const Trigger& a, const Trigger& b) {
  return severity_of(a) > severity_of(b);
}

void add_trigger(Sink& sink, const Trigger& trigger) {
  const std::string trace = trace_id_text(trigger.trace);
  std::vector<Attribute> attributes{{"trigger", std::string_view(kind_name(trigger.kind))}};
  if (!trigger.name.empty()) attributes.push_back({"name", std::string_view(trigger.name)});
  if (trigger.limit_ns != 0) {
    attributes.push_back({"duration_ns", trigger.duration_ns});
    attributes.push_back({"limit_ns", trigger.limit_ns});
  }
  if (trigger.trace != TraceId{}) attributes.push_back({"trace_id", std::string_view(trace)});
  const Severity severity = trigger.kind == TriggerKind::kCrash ? Severity::kError
                            : trigger.is_lateness()             ? Severity::kWarning
                                                                : Severity::kInfo;
  sink.add_message(
      {trigger.track, trigger.time_ns, severity, true, kTriggerPath, reason_of(trigger)},
      attributes);
}

std::optional<Trigger> trigger_of(const Message& message, std::span<const Attribute> attributes) {
  if (!message.is_marker || message.path != kTriggerPath) return std::nullopt;
  const auto* const kind =
      std::ranges::find(kKindNames, value_of<std::string_view>(attributes, "trigger"));
  if (kind == kKindNames.end()) return std::nullopt;
  const auto length_ns = [&](std::string_view key) {
    return std::clamp<Nanos>(value_of<std::int64_t>(attributes, key), 0, kMaxTime);
  };
  return Trigger{
      static_cast<TriggerKind>(kind - kKindNames.begin()),
      message.track,
      message.time_ns,
      std::string(value_of<std::string_view>(attributes, "name")),
      length_ns("duration_ns"),
      length_ns("limit_ns"),
      parse_trace_id(value_of<std::string_view>(attributes, "trace_id")).value_or(TraceId{})};
}

}  // namespace tickline
