#include "reports/flight/trigger_output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/step_words.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {

void write_trigger(JsonWriter& json, const store::Catalog& catalog, const Trigger& trigger) {
  const auto if_measured = [&](Nanos time_ns) {
    return trigger.limit_ns != 0 ? std::optional(time_ns) : std::nullopt;
  };
  json.field("kind", kind_name(trigger.kind)).field("reason", reason_of(trigger));
  json.field("name", trigger.name).field("time_ns", trigger.time_ns);
  json.field("duration_ns", if_measured(trigger.duration_ns));
  json.field("limit_ns", if_measured(trigger.limit_ns));
  json.field("process_id", catalog[trigger.track].process).field("track_id", trigger.track);
  json.field("trace_id", trigger.trace != TraceId{} ? std::optional(trace_id_text(trigger.trace))
                                                    : std::nullopt);
}

std::string trigger_lines(std::vector<Trigger> triggers) {
  constexpr std::size_t kListed = 5;
  const std::size_t count = triggers.size();
  std::ranges::stable_sort(triggers, is_worse);
  triggers.resize(std::min(count, kListed));
  std::ranges::stable_sort(triggers, {}, &Trigger::time_ns);
  std::string text;
  for (const Trigger& trigger : triggers) {
    text += fmt::format("{:<10}at {}, {}\n", "Trigger", format_duration(trigger.time_ns),
                        terminal_text(reason_of(trigger)));
  }
  if (count > kListed) text += fmt::format("{:<10}and {} more; see --json\n", "", count - kListed);
  return text;
}

}  // namespace tickline::reports
