#include "reports/why/why_notes.hpp"

#include <fmt/format.h>

#include <array>

#include "analysis/common/names.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::CauseKind;
using store::Catalog;

constexpr std::size_t kGroupsNamed = 4;
// Neighbours are worth a word if they are slower by this part of both the median and the excess.
constexpr Nanos kNotablePart = 10;

std::string plot_value(PlotUnit unit, double value) {
  if (unit == PlotUnit::kBytes) return format_size(analysis::to_nanos(value));
  if (unit == PlotUnit::kNanoseconds || unit == PlotUnit::kTimecode)
    return format_duration(analysis::to_nanos(value));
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

// "The groups 'AI', 'Audio' were off".
std::string groups_were_off(const std::vector<std::string>& names) {
  std::string text = names.size() == 1 ? "The group" : "The groups";
  for (std::size_t at = 0; at < std::min(names.size(), kGroupsNamed); ++at) {
    text += fmt::format("{} '{}'", at == 0 ? "" : at + 1 == names.size() ? " and" : ",", names[at]);
  }
  if (names.size() > kGroupsNamed) text += fmt::format(" and {} more", names.size() - kGroupsNamed);
  return text + (names.size() == 1 ? " was off" : " were off");
}

void add_groups_off(const analysis::Explanation& explanation, bool may_hide_zones,
                    std::vector<std::string>& sentences) {
  std::vector<std::string> here;
  std::vector<std::string> only_in_others;
  for (const analysis::GroupOff& group : explanation.groups_off) {
    // A verbose group is off as a rule, so it gets a word only where more zones would say more.
    if (group.is_verbose && group.in_frame && !may_hide_zones) continue;
    (group.in_frame ? here : only_in_others).push_back(group.name);
  }
  if (!here.empty()) {
    sentences.push_back(fmt::format(
        "{} here, so the time of {} zones counts as that of the zones around them, or of none.",
        groups_were_off(here), here.size() == 1 ? "its" : "their"));
  }
  if (!only_in_others.empty()) {
    sentences.push_back(
        fmt::format("{} in frames that it was compared with, so {} zones may look new.",
                    groups_were_off(only_in_others), only_in_others.size() == 1 ? "its" : "their"));
  }
}

}  // namespace

std::vector<std::string> surrounding_sentences(const Catalog& catalog,
                                               const analysis::Explanation& explanation) {
  std::vector<std::string> sentences;
  const Nanos shared_ns = explanation.excess_ns() - explanation.own_excess_ns();
  if (shared_ns > std::max(explanation.typical_ns, explanation.excess_ns()) / kNotablePart) {
    sentences.push_back(fmt::format(
        "Ordinary ones around it take {}; the causes explain the {} above that.",
        format_duration(explanation.nearby_ns), format_duration(explanation.own_excess_ns())));
  }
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
  const bool may_hide_more =
      !explanation.causes.empty() && (explanation.causes.front().kind == CauseKind::kZone ||
                                      explanation.causes.front().kind == CauseKind::kUnknown);
  add_groups_off(explanation, may_hide_more, sentences);
  if (may_hide_more && !explanation.has_thread_states) {
    sentences.emplace_back(
        "No context switches were recorded here, so time asleep or preempted counts as running.");
  }
  return sentences;
}

}  // namespace tickline::reports
