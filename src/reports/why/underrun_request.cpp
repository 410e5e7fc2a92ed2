#include "reports/why/underrun_request.hpp"

#include <fmt/core.h>

#include "analysis/common/names.hpp"

namespace tickline::reports {
namespace {

using analysis::LateCycle;

// An index is the first loop's, and a time that of the loop that is the latest there.
LateCycle choose_cycle(store::Reader& reader, const std::vector<analysis::LoopSource>& sources,
                       const WhyChoice& choice) {
  if (sources.empty()) throw RequestError("the capture has no loops");
  const auto fits = [&](const LateCycle& one) { return choice.fits(one.window()); };
  std::optional<LateCycle> chosen;
  for (const analysis::LoopSource& source : sources) {
    const analysis::LateCycles found = find_late_cycles(reader, source, fits, 1);
    if (found.matches > 0 && (!chosen || found.kept.front().excess_ns() > chosen->excess_ns())) {
      chosen = found.kept.front();
    }
    if (!choice.index) continue;
    if (chosen) break;
    throw RequestError(fmt::format(
        "'{}' has no cycle {} to explain; {}", loop_title(reader.catalog(), source), *choice.index,
        *choice.index < found.cycles ? "that one is a cold start, is offline, or has events missing"
                                     : fmt::format("it has {}, counted from 0", found.cycles)));
  }
  if (chosen) return *chosen;
  throw RequestError(fmt::format(
      "{} cycle {}",
      sources.size() == 1 ? fmt::format("'{}' has no", loop_title(reader.catalog(), sources[0]))
                          : "no loop has a",
      choice.text()));
}

std::optional<LateCycle> cycle_of(const Trigger& trigger, store::Reader& reader,
                                  const std::vector<analysis::LoopSource>& sources) {
  const store::Catalog& catalog = reader.catalog();
  const auto is_meant = [&](const LateCycle& one) {
    if (trigger.duration_ns == 0) return one.reported_ns == trigger.time_ns;
    return one.is_late() &&
           TimeRange{one.cycle.start_ns, one.window().end_ns()}.contains(trigger.middle_ns());
  };
  for (const analysis::LoopSource& source : sources) {
    if (!source.loop || catalog[*source.loop].process != catalog[trigger.track].process ||
        analysis::full_name(source.path, source.name) != trigger.name)
      continue;
    const analysis::LateCycles found = find_late_cycles(reader, source, is_meant, 1);
    if (found.matches > 0) return found.kept.front();
  }
  return std::nullopt;
}

}  // namespace

void investigate_underruns(store::Reader& reader, const LoopRequest& loops, const WhyChoice& choice,
                           UnderrunFindings& findings, const Trigger* trigger) {
  analysis::Explainer explainer(reader);
  findings.sources = loops.resolve(reader);
  if (choice.is_of_one()) {
    findings.late = choose_cycle(reader, findings.sources, choice);
  } else {
    findings.survey =
        survey_underruns(reader, explainer, findings.sources, choice.range, choice.examine);
    if (trigger != nullptr) findings.late = cycle_of(*trigger, reader, findings.sources);
    if (!findings.late) findings.late = findings.survey->worst;
    for (const analysis::LoopSource& source : findings.sources) {
      findings.summaries.push_back(summarise_loop(reader, source, {choice.range}));
    }
  }
  if (!findings.late) return;
  const LateCycle& late = *findings.late;
  findings.explanation = explainer.explain(late.window(), late.baseline());
  // What grew in a steady cycle is noise.
  if (!late.is_late()) findings.explanation.causes.clear();
  if (const std::optional<LoopId> loop = late.source->loop) {
    std::erase_if(findings.explanation.plot_changes, [&](const analysis::PlotChange& change) {
      return change.plot == reader.catalog()[*loop].intervals;
    });
  }
  findings.verdict = verdict_on(reader, late, findings.explanation);
  if (findings.verdict == analysis::UnderrunCause::kCalledLate &&
      !findings.explanation.has_thread_states) {
    for (analysis::Cause& cause : findings.explanation.causes) cause.is_between_calls = true;
  }
  findings.violations = violations_in(reader, *late.window().track, late.work_window());
}

}  // namespace tickline::reports
