#include "reports/frames/why_words.hpp"

#include <fmt/format.h>

#include <array>

#include "analysis/common/names.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::Amount;
using analysis::Cause;
using analysis::CauseKind;
using analysis::Change;
using store::Catalog;

constexpr std::size_t kPathStepsShown = 4;
constexpr std::size_t kFunctionsShown = 3;
constexpr double kFewestFaultsShown = 10;

std::string time_text(double time_ns) {
  return format_duration(analysis::to_nanos(time_ns));
}

std::string count_text(double count) {
  if (count >= 10 || count == std::floor(count)) return format_count(analysis::to_nanos(count));
  return fmt::format("{:.1f}", count);
}

std::string zone_name(const Catalog& catalog, SiteId id, const std::string& label = "") {
  return analysis::full_name(catalog[id].path, label.empty() ? catalog[id].name : label);
}

std::string own_name(const Catalog& catalog, const Cause& cause) {
  return zone_name(catalog, *cause.site, label_of(catalog, cause));
}

std::string lock_name(const Catalog& catalog, LockId id) {
  return fmt::format("{} '{}'", catalog[id].is_condition ? "condition" : "lock",
                     analysis::full_name(catalog[id].path, catalog[id].name));
}

// " in frame > physics", of the first steps of the path.
std::string in_path(const Catalog& catalog, const analysis::CallPath& path, std::size_t steps) {
  if (steps == 0) return "";
  std::string text = steps > kPathStepsShown ? " in ... > " : " in ";
  for (std::size_t at = steps - std::min(steps, kPathStepsShown); at < steps; ++at) {
    text += zone_name(catalog, path[at].site, path[at].label) + (at + 1 < steps ? " > " : "");
  }
  return text;
}

std::string in_path_or_outside(const Catalog& catalog, const analysis::CallPath& path) {
  return path.empty() ? " outside any zone" : in_path(catalog, path, path.size());
}

// "12.0 ms instead of 1.00 ms".
std::string against_typical(Amount time_ns) {
  if (time_ns.typical < 0.5) return time_text(time_ns.late);
  return fmt::format("{} instead of {}", time_text(time_ns.late), time_text(time_ns.typical));
}

std::string zone_text(const Catalog& catalog, const Cause& cause) {
  // The label is that of the longest call, and says nothing about many.
  const bool shows_label = cause.change != Change::kMoreOften && cause.paths == 1;
  std::string text = shows_label ? own_name(catalog, cause) : zone_name(catalog, *cause.site);
  const std::size_t callers = cause.call_path.empty() ? 0 : cause.call_path.size() - 1;
  if (cause.change == Change::kNew) {
    text += " is new, and ran for " + time_text(cause.time_ns.late);
    if (cause.count.late > 1) text += fmt::format(" in {} calls", count_text(cause.count.late));
  } else if (cause.change == Change::kMoreOften) {
    text +=
        fmt::format(" ran more often: {} times instead of {}, for {}", count_text(cause.count.late),
                    count_text(cause.count.typical), against_typical(cause.time_ns));
  } else {
    text += " ran longer: " + against_typical(cause.time_ns);
  }
  if (cause.paths > 1) return text + fmt::format(", under {} call paths.", cause.paths);
  text += (callers > 0 ? "," : "") + in_path(catalog, cause.call_path, callers) + ".";
  if (cause.origin_steps > 0 && cause.origin_steps <= callers) {
    const analysis::PathStep& origin = cause.call_path[callers - cause.origin_steps];
    text += fmt::format(" It came with {}, which {} too.",
                        zone_name(catalog, origin.site, shows_label ? origin.label : ""),
                        cause.change == Change::kNew ? "is new" : "ran more often");
  }
  if (cause.grown_children > 1) {
    text += fmt::format(" The growth is spread over {} zones inside it, led by {}.",
                        cause.grown_children, zone_name(catalog, *cause.most_grown_child));
  } else if (cause.most_grown_child) {
    text +=
        fmt::format(" Most of the growth is in {}.", zone_name(catalog, *cause.most_grown_child));
  }
  return text;
}

const char* state_text(CauseKind state) {
  if (state == CauseKind::kPreempted) return ", mostly preempted";
  if (state == CauseKind::kSleep) return ", mostly asleep";
  return state == CauseKind::kPause ? ", mostly paused" : "";
}

std::string holders_text(const Catalog& catalog, const Cause& cause) {
  const bool is_condition = catalog[*cause.lock].is_condition;
  if (cause.holders.empty()) {
    return is_condition ? " No notification was recorded." : " No holder was recorded.";
  }
  std::string text;
  for (const analysis::Holder& holder : cause.holders) {
    const std::string thread = catalog.display_name(holder.place.track);
    if (!text.empty())
      text += fmt::format(" That thread waited for the {}.", lock_name(catalog, holder.lock));
    text += fmt::format(" Thread '{}' {} {}{}{}.", thread,
                        catalog[holder.lock].is_condition ? "notified it after" : "held it for",
                        format_duration(holder.held_ns), in_path_or_outside(catalog, holder.doing),
                        state_text(holder.state));
  }
  return text;
}

std::string what_happened(const Catalog& catalog, const Cause& cause, bool is_own_thread) {
  const std::string other = catalog.display_name(cause.place.track);
  const std::string thread = is_own_thread ? "The thread" : fmt::format("Thread '{}'", other);
  const std::string time = against_typical(cause.time_ns);
  const std::string where = in_path_or_outside(catalog, cause.call_path);
  switch (cause.kind) {
    case CauseKind::kZone:
      return zone_text(catalog, cause);
    case CauseKind::kGpu:
      return fmt::format("The thread waited {} longer for the GPU. On '{}', {}",
                         format_duration(cause.grew_ns), other, zone_text(catalog, cause));
    case CauseKind::kLock:
      return fmt::format("{} waited for the {} for {},{}.{}", thread,
                         lock_name(catalog, *cause.lock), time, where,
                         cause.waited_for.empty() ? holders_text(catalog, cause) : "");
    case CauseKind::kPreempted:
      return fmt::format(
          "{} was preempted for {}, {}{}: it was ready, but other work had its core.", thread, time,
          cause.count.late > 1 ? "the longest time" : "all of it", where);
    case CauseKind::kSleep: {
      const SiteRole role = cause.site ? catalog[*cause.site].role : SiteRole::kWork;
      const char* verb = role == SiteRole::kIdle    ? "was idle"
                         : role == SiteRole::kStall ? "was stalled"
                                                    : "slept, or was blocked,";
      return fmt::format("{} {} for {},{}.", thread, verb, time, where);
    }
    case CauseKind::kPause:
      return fmt::format("The pause {}{} took {}.", own_name(catalog, cause),
                         is_own_thread ? "" : fmt::format(" on thread '{}'", other), time);
    case CauseKind::kUnknown:
      break;
  }
  return fmt::format("{} spent {} where no zone covers it.{}", thread, time,
                     catalog.info.stack_samples == 0
                         ? " Add zones there, or record with --sample to see the functions."
                         : "");
}

// A demangled name without its parameters, which can fill lines.
std::string_view short_name(std::string_view function) {
  int depth = 0;
  for (std::size_t at = function.rfind(')'); at != std::string_view::npos && at > 0; --at) {
    depth += function[at] == ')' ? 1 : function[at] == '(' ? -1 : 0;
    if (depth > 0) continue;
    return function.find("::", function.rfind(')')) == std::string_view::npos
               ? function.substr(0, at)
               : function;
  }
  return function;
}

std::string samples_text(const Cause& cause) {
  std::string text;
  for (std::size_t at = 0; at < std::min(cause.functions.size(), kFunctionsShown); ++at) {
    text += fmt::format("{}{} (+{})", at == 0 ? " Functions that grew: " : ", ",
                        short_name(cause.functions[at].symbol.function),
                        format_duration(cause.functions[at].excess_ns));
  }
  if (!text.empty()) text += '.';
  const Amount faults = cause.page_faults;
  if (faults.growth() >= std::max(kFewestFaultsShown, faults.typical)) {
    text += fmt::format(" It had {} page faults instead of {}.", count_text(faults.late),
                        count_text(faults.typical));
  }
  return text;
}

std::string plot_value(PlotUnit unit, double value) {
  if (unit == PlotUnit::kBytes) return format_size(analysis::to_nanos(value));
  if (unit == PlotUnit::kNanoseconds || unit == PlotUnit::kTimecode) return time_text(value);
  if (unit == PlotUnit::kHex) return fmt::format("{:#x}", analysis::to_nanos(value));
  const bool is_whole = value == std::floor(value) && std::abs(value) < 1e15;
  return (is_whole ? format_count(analysis::to_nanos(value)) : fmt::format("{:.4g}", value)) +
         (unit == PlotUnit::kPercent ? "%" : "");
}

std::string message_sentence(const store::OwnedMessage& message, Nanos frame_start_ns) {
  constexpr std::array kSeverities{"Message", "Message", "Warning", "Error"};
  const Nanos offset_ns = saturating_subtract(message.time_ns, frame_start_ns);
  return fmt::format("{} {} {} its start: {}",
                     message.is_marker ? "Marker" : kSeverities.at(raw(message.severity)),
                     format_duration(std::abs(offset_ns)), offset_ns < 0 ? "before" : "after",
                     analysis::full_name(message.path, message.text));
}

}  // namespace

const char* kind_name(CauseKind kind) {
  constexpr std::array kNames{"zone", "lock", "preempted", "sleep", "pause", "gpu", "unknown"};
  return kNames.at(raw(kind));
}

std::string label_of(const Catalog& catalog, const Cause& cause) {
  if (!cause.site || cause.call_path.empty()) return "";
  const analysis::PathStep& innermost = cause.call_path.back();
  return catalog[innermost.site].name == catalog[*cause.site].name ? innermost.label : "";
}

std::string cause_title(const Catalog& catalog, const Cause& cause) {
  if (!cause.waited_for.empty()) {
    return "waiting for other threads: " + cause_title(catalog, cause.waited_for.front());
  }
  if (cause.lock) {
    if (cause.holders.empty()) return lock_name(catalog, *cause.lock);
    return fmt::format("{}, {} by '{}'", lock_name(catalog, *cause.lock),
                       catalog[*cause.lock].is_condition ? "notified" : "held",
                       catalog.display_name(cause.holders.front().place.track));
  }
  if (cause.kind == CauseKind::kPreempted) return "preempted";
  if (cause.kind == CauseKind::kUnknown) return "time that no zone covers";
  if (!cause.site) return "sleep outside any zone";
  return fmt::format("{} {}", cause.kind == CauseKind::kSleep ? "sleep in" : kind_name(cause.kind),
                     zone_name(catalog, *cause.site));
}

std::string cause_text(const Catalog& catalog, const Cause& cause, std::optional<TrackId> thread) {
  std::string text = what_happened(catalog, cause, cause.place.track == thread);
  text += samples_text(cause);
  if (!cause.waited_for.empty()) text += " Other threads worked meanwhile.";
  bool has_named_a_zone = false;
  for (const Cause& work : cause.waited_for) {
    // On a busy machine preemption dwarfs the zone that brought it about.
    const bool is_first_zone = work.kind == CauseKind::kZone && !has_named_a_zone;
    if (!is_first_zone && work.grew_ns < cause.waited_for.front().grew_ns / 4) continue;
    has_named_a_zone = has_named_a_zone || is_first_zone;
    text += " " + cause_text(catalog, work, std::nullopt);
  }
  return text;
}

std::vector<std::string> surrounding_sentences(const Catalog& catalog,
                                               const analysis::Explanation& explanation) {
  std::vector<std::string> sentences;
  for (const store::OwnedMessage& message : explanation.messages) {
    sentences.push_back(message_sentence(message, explanation.frame.start_ns));
  }
  if (explanation.hidden_messages > 0) {
    sentences.push_back(fmt::format(
        "And {}.", format_count(explanation.hidden_messages, "more message", "more messages")));
  }
  for (const analysis::PlotChange& change : explanation.plot_changes) {
    const Plot& plot = catalog[change.plot];
    sentences.push_back(
        fmt::format("{} {} from {} to {}.", analysis::full_name(plot.path, plot.name),
                    change.value > change.before ? "rose" : "fell",
                    plot_value(plot.unit, change.before), plot_value(plot.unit, change.value)));
  }
  if (explanation.dropped_events > 0) {
    sentences.push_back(
        fmt::format("{} dropped around this time, so the causes may be wrong.",
                    format_count(explanation.dropped_events, "event was", "events were")));
  } else if (explanation.gaps > 0) {
    sentences.emplace_back("The recording has a gap here, so the causes may be wrong.");
  }
  if (explanation.unfinished_zones > 0) {
    sentences.push_back(fmt::format("{} here never ended, and counted until last seen.",
                                    format_count(explanation.unfinished_zones, "zone", "zones")));
  }
  const bool may_hide_waits =
      !explanation.causes.empty() && (explanation.causes.front().kind == CauseKind::kZone ||
                                      explanation.causes.front().kind == CauseKind::kUnknown);
  if (may_hide_waits && !explanation.has_thread_states) {
    sentences.emplace_back(
        "No context switches were recorded here, so time asleep or preempted counts as running.");
  }
  return sentences;
}

}  // namespace tickline::reports
