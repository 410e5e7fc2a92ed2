#include "reports/why/why_words.hpp"

#include <fmt/format.h>

#include <array>

#include "analysis/common/names.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::Amount;
using analysis::Cause;
using analysis::CauseKind;
using analysis::ZoneChange;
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
  const bool shows_label = cause.change != ZoneChange::kMoreOften && cause.paths == 1;
  std::string text = shows_label ? own_name(catalog, cause) : zone_name(catalog, *cause.site);
  const std::size_t callers = cause.call_path.empty() ? 0 : cause.call_path.size() - 1;
  if (cause.change == ZoneChange::kNew) {
    text += " is new, and ran for " + time_text(cause.time_ns.late);
    if (cause.count.late > 1) text += fmt::format(" in {} calls", count_text(cause.count.late));
  } else if (cause.change == ZoneChange::kMoreOften) {
    text +=
        fmt::format(" ran more often: {} times instead of {}, for {}", count_text(cause.count.late),
                    count_text(cause.count.typical), against_typical(cause.time_ns));
  } else if (cause.change == ZoneChange::kMoved) {
    text += " moved here from another thread, and ran for " + against_typical(cause.time_ns);
  } else {
    text += " ran longer: " + against_typical(cause.time_ns);
  }
  if (cause.tracks > 1) {
    text += fmt::format(", summed over {} {}", cause.tracks,
                        cause.kind == CauseKind::kGpu ? "queues" : "threads");
  }
  if (cause.paths > 1) return text + fmt::format(", under {} call paths.", cause.paths);
  text += (callers > 0 ? "," : "") + in_path(catalog, cause.call_path, callers) + ".";
  if (cause.origin_steps > 0 && cause.origin_steps <= callers) {
    const analysis::PathStep& origin = cause.call_path[callers - cause.origin_steps];
    text += fmt::format(" It came with {}, which {} too.",
                        zone_name(catalog, origin.site, shows_label ? origin.label : ""),
                        cause.change == ZoneChange::kNew ? "is new" : "ran more often");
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

// What changed about the zone in which a thread slept, if more than its time did.
std::string sleeper_text(const Catalog& catalog, const Cause& cause) {
  if (!cause.site || cause.change == ZoneChange::kLonger) return "";
  if (cause.change == ZoneChange::kMoreOften) {
    return fmt::format(" {} ran more often: {} times instead of {}.",
                       zone_name(catalog, *cause.site), count_text(cause.count.late),
                       count_text(cause.count.typical));
  }
  return fmt::format(
      " {} {}{}.", own_name(catalog, cause),
      cause.change == ZoneChange::kNew ? "is new" : "moved here from another thread",
      cause.count.late > 1 ? fmt::format(", and ran {} times", count_text(cause.count.late)) : "");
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
      return fmt::format("{} {} for {},{}.{}", thread, verb, time, where,
                         sleeper_text(catalog, cause));
    }
    case CauseKind::kPause:
      return fmt::format("The pause {}{} took {}.", own_name(catalog, cause),
                         is_own_thread ? "" : fmt::format(" on thread '{}'", other), time);
    case CauseKind::kUnknown:
      break;
  }
  if (cause.is_between_calls) return fmt::format("{} spent {} between the calls.", thread, time);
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
  const bool is_of_one_thread = cause.kind == CauseKind::kPreempted ||
                                cause.kind == CauseKind::kSleep || cause.kind == CauseKind::kLock;
  if (is_of_one_thread && cause.tracks > 1) {
    text += fmt::format(
        " The same happened to {}.",
        format_count(static_cast<std::int64_t>(cause.tracks) - 1, "other thread", "other threads"));
  }
  text += samples_text(cause);
  if (!cause.waited_for.empty()) text += " Other threads worked meanwhile.";
  bool has_named_a_zone = false;
  for (const Cause& work : cause.waited_for) {
    // On a busy machine preemption dwarfs a zone that grew a little.
    const bool is_first_zone = work.kind == CauseKind::kZone && !has_named_a_zone;
    if (!is_first_zone && work.grew_ns < cause.waited_for.front().grew_ns / 4) continue;
    has_named_a_zone = has_named_a_zone || is_first_zone;
    text += " " + cause_text(catalog, work, std::nullopt);
  }
  return text;
}

}  // namespace tickline::reports
