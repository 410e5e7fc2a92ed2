#include "reports/why/underrun_words.hpp"

#include <fmt/core.h>

#include "reports/text/units.hpp"
#include "reports/why/why_notes.hpp"

namespace tickline::reports {
namespace {

using analysis::CycleClass;
using analysis::LateCycle;
using analysis::UnderrunCause;
using analysis::ViolationKind;
using store::Catalog;

constexpr std::size_t kViolationsInNotes = 6;

std::string no_underrun_sentence(const UnderrunFindings& findings) {
  std::int64_t judged = 0;
  std::int64_t unknown = 0;
  std::int64_t reported = 0;
  for (const analysis::LoopSummary& summary : findings.summaries) {
    judged += summary.total.times.count;
    unknown += summary.total.count(CycleClass::kUnknown);
    reported += summary.total.reported_underruns;
  }
  std::string text =
      judged == 0 ? "No underruns: no cycle here is past its warm-up and has a deadline."
                  : fmt::format("No underruns in {}.", format_count(judged, "cycle", "cycles"));
  if (unknown > 0) {
    text += fmt::format(" {} events missing, and may hide some.",
                        format_count(unknown, "other cycle has", "other cycles have"));
  }
  if (reported > 0) {
    text += fmt::format(" The driver reported {}, at times when no cycle was measured.",
                        format_count(reported));
  }
  return text;
}

std::string verdict_sentence(const LateCycle& late, UnderrunCause verdict) {
  const analysis::Pass& pass = late.cycle.working_pass();
  if (!late.is_late()) return "The callback was on time.";
  if (verdict == UnderrunCause::kUnknown) {
    return "The capture does not show whether the callback ran long or was called late.";
  }
  const bool ran_long = verdict == UnderrunCause::kRanLong;
  if (!pass.end_ns) return ran_long ? "The callback ran long." : "The callback was called late.";
  const Nanos usual_ns = late.cycle.usual_work_ns;
  if (ran_long) {
    return fmt::format("The callback ran long: {} instead of {}.", format_duration(pass.work_ns),
                       format_duration(usual_ns));
  }
  return fmt::format("The callback was called late, by {}.",
                     format_duration(late.excess_ns() - (pass.work_ns - usual_ns)));
}

std::string headline(const Catalog& catalog, const UnderrunFindings& findings) {
  const LateCycle& late = *findings.late;
  std::string text = fmt::format(
      "{} Cycle {} of {} at {} on '{}' took {}, against a period of {}",
      verdict_sentence(late, findings.verdict), late.cycle.index, loop_title(catalog, *late.source),
      format_duration(late.cycle.start_ns), catalog.display_name(*late.window().track),
      format_duration(late.cycle.duration_ns), format_duration(late.cycle.period_ns));
  if (late.cycle.kind == CycleClass::kUnderrun) {
    return text +
           (late.reported_ns ? ": an underrun, which the driver reported too." : ": an underrun.");
  }
  if (late.reported_ns) {
    return text + fmt::format(
                      ". It is the longest of those before the underrun that the driver "
                      "reported at {}.",
                      format_duration(*late.reported_ns));
  }
  if (late.cycle.kind == CycleClass::kWarmUp) return text + ", while the loop warmed up.";
  return text + (late.is_late() ? ": too little for an underrun." : ".");
}

// Each kind and name once, in the order of its first occurrence.
void add_violations(const Catalog& catalog, const std::vector<analysis::Violation>& violations,
                    std::vector<std::string>& notes) {
  struct Sum {
    analysis::Violation total;
    std::int64_t count = 1;
  };
  std::vector<Sum> sums;
  std::map<std::pair<ViolationKind, std::uint32_t>, std::size_t> positions;
  for (const analysis::Violation& one : violations) {
    const auto [position, is_new] = positions.try_emplace({one.kind, one.subject}, sums.size());
    if (is_new) {
      sums.push_back({one});
      continue;
    }
    Sum& sum = sums[position->second];
    ++sum.count;
    sum.total.duration_ns = saturating_add(sum.total.duration_ns, one.duration_ns);
    sum.total.size_bytes = saturating_add(sum.total.size_bytes, one.size_bytes);
  }
  for (const auto& [total, count] :
       std::span(sums).first(std::min(sums.size(), kViolationsInNotes))) {
    const std::string name = subject_name(catalog, total);
    const std::string time = format_duration(total.duration_ns);
    const std::string size = format_size(total.size_bytes);
    const std::array deeds{fmt::format("waited {} for '{}'", time, name),
                           fmt::format("allocated {} in '{}'", size, name),
                           fmt::format("freed {} in '{}'", size, name),
                           "slept " + time + (name.empty() ? "" : " in " + name)};
    notes.push_back(fmt::format("Real-time violation: it {}{}.", deeds.at(raw(total.kind)),
                                count > 1 ? fmt::format(" ({} times)", format_count(count)) : ""));
  }
  if (sums.size() > kViolationsInNotes) {
    notes.push_back(
        fmt::format("And {} more sorts of violation.", sums.size() - kViolationsInNotes));
  }
}

}  // namespace

Narration narrate(const Catalog& catalog, const UnderrunFindings& findings) {
  if (!findings.late) {
    Narration narration{no_underrun_sentence(findings)};
    if (catalog.info.thread_slices == 0) {
      narration.notes.emplace_back(
          "No context switches were recorded, so a sleep inside a cycle may have gone unseen.");
    }
    return narration;
  }
  const LateCycle& late = *findings.late;
  const analysis::Explanation& explanation = findings.explanation;
  Narration narration{headline(catalog, findings)};
  std::vector<std::string>& notes = narration.notes;
  add_violations(catalog, findings.violations, notes);
  if (late.is_late() && !late.cycle.working_pass().end_ns) {
    notes.emplace_back(findings.verdict == UnderrunCause::kUnknown
                           ? "Mark the end of the work with TL_CYCLE_END to tell the two apart."
                           : "The verdict is inferred from the first cause; with TL_CYCLE_END it "
                             "is measured.");
  }
  if (late.is_late() && explanation.compared.empty()) {
    notes.emplace_back("No cycle around it was on time, so there is none to compare it with.");
  }
  if (findings.verdict == UnderrunCause::kCalledLate && !explanation.causes.empty() &&
      explanation.causes.front().kind == analysis::CauseKind::kSleep) {
    notes.emplace_back(
        "Either it was woken late, or it then waited for a core, which a real-time priority "
        "prevents.");
  }
  if (!late.is_late() && late.reported_ns) {
    notes.emplace_back("Look at what comes after the callback: the driver, or a buffer's size.");
  }
  for (std::string& note : surrounding_sentences(catalog, explanation)) {
    notes.push_back(std::move(note));
  }
  return narration;
}

const char* verdict_name(const LateCycle& late, UnderrunCause verdict) {
  return late.is_late() ? cause_name(verdict) : "on_time";
}

const char* no_cause_title(const analysis::UnderrunGroup& group) {
  return group.underruns.front().is_late() ? "no on-time cycle to compare with"
                                           : "reported by the driver";
}

}  // namespace tickline::reports
