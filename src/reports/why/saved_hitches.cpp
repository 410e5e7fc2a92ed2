#include "reports/why/saved_hitches.hpp"

#include <fmt/core.h>

#include "analysis/common/names.hpp"
#include "analysis/flight/triggers.hpp"
#include "analysis/transactions/labels.hpp"
#include "model/step_words.hpp"
#include "reports/why/underrun_words.hpp"

namespace tickline::reports {
namespace {

using store::Catalog;

// Mapping a time back to its clock rounds.
constexpr Nanos kSameStartNs = 100;

// A hold may have begun before the file, and then only its release is there.
bool is_held(const Catalog& catalog, const std::vector<Trigger>& holds, ProcessId process,
             const SavedHitch& hitch) {
  std::optional<bool> was_held;
  for (const Trigger& change : holds) {
    if (catalog[change.track].process != process) continue;
    const bool is_hold = change.kind == TriggerKind::kHold;
    if (change.time_ns > hitch.start_ns)
      return was_held.value_or(!is_hold) || change.time_ns - hitch.start_ns < hitch.duration_ns;
    was_held = is_hold;
  }
  return was_held.value_or(false);
}

// The step and category that took most of its critical path.
std::string longest_part(const Catalog& catalog, const analysis::Transaction& transaction) {
  std::map<std::string, Nanos> parts_ns;
  for (const analysis::Segment& segment : transaction.segments) {
    const analysis::Label label =
        analysis::label_of(catalog, *transaction.steps[segment.step].stored);
    parts_ns[fmt::format("step '{}' ({})", analysis::full_name(label.path, label.name),
                         category_name(segment.category))] += segment.duration_ns;
  }
  return std::ranges::max_element(parts_ns, {}, [](const auto& part) { return part.second; })
      ->first;
}

// Of the sightings of one hitch, that with the most around it stays. Returns how many went.
std::int64_t remove_repeats(std::vector<SavedHitch>& hitches) {
  const auto identity = [](const SavedHitch& one) {
    return std::tie(one.of, one.process, one.name, one.duration_ns, one.trace);
  };
  std::ranges::stable_sort(hitches, {}, [&](const SavedHitch& one) {
    return std::pair(identity(one), one.own_start_ns);
  });
  std::vector<SavedHitch> distinct;
  for (SavedHitch& hitch : hitches) {
    if (distinct.empty() || identity(distinct.back()) != identity(hitch) ||
        saturating_subtract(hitch.own_start_ns, distinct.back().own_start_ns) > kSameStartNs) {
      distinct.push_back(std::move(hitch));
    } else if (hitch.margin_ns > distinct.back().margin_ns) {
      distinct.back() = std::move(hitch);
    }
  }
  const std::int64_t repeats = std::ssize(hitches) - std::ssize(distinct);
  hitches = std::move(distinct);
  return repeats;
}

}  // namespace

void SavedHitches::place(store::Reader& reader, const std::vector<Trigger>& holds,
                         ProcessId process, SavedHitch hitch) {
  const Catalog& catalog = reader.catalog();
  const ClockId clock = catalog.clock_of(process);
  hitch.process = fmt::format("{} {}", catalog[process].pid, catalog.clocks[raw(clock)].identity);
  hitch.own_start_ns = reader.to_clock_range(clock, {hitch.start_ns, INT64_MAX}).from_ns;
  hitch.margin_ns = std::min(
      hitch.start_ns, saturating_subtract(reader.info().duration_ns,
                                          saturating_add(hitch.start_ns, hitch.duration_ns)));
  (is_held(catalog, holds, process, hitch) ? held_ : hitches_).push_back(std::move(hitch));
}

void SavedHitches::add(store::Reader& reader, std::size_t file, const WhyFindings& frames) {
  if (!frames.survey) return;
  const Catalog& catalog = reader.catalog();
  const std::vector<Trigger> holds = analysis::read_holds(reader);
  unexamined_ += frames.survey->hitches - frames.survey->examined;
  for (const analysis::HitchGroup& group : frames.survey->groups) {
    for (const analysis::Hitch& hitch : group.hitches) {
      const analysis::FrameSource& source = hitch.subject->series.source();
      place(reader, holds,
            source.set ? catalog[*source.set].process
                       : catalog[hitch.frame.track.value_or(TrackId{})].process,
            {.file = file,
             .name = analysis::full_name(source.path, source.name),
             .start_ns = hitch.frame.start_ns,
             .duration_ns = hitch.frame.duration_ns,
             .index = hitch.frame.index,
             .title = group.cause ? cause_title(catalog, *group.cause) : kNoCauseTitle,
             .cause = group.cause,
             .excess_ns = hitch.cause_excess_ns});
    }
  }
}

void SavedHitches::add(store::Reader& reader, std::size_t file, const UnderrunFindings& loops) {
  if (!loops.survey) return;
  const Catalog& catalog = reader.catalog();
  const std::vector<Trigger> holds = analysis::read_holds(reader);
  unexamined_ += loops.survey->underruns - loops.survey->examined;
  for (const analysis::UnderrunGroup& group : loops.survey->groups) {
    for (std::size_t at = 0; at < group.underruns.size(); ++at) {
      const analysis::LateCycle& late = group.underruns[at];
      place(reader, holds, catalog[late.cycle.pass.track].process,
            {.file = file,
             .of = TriggerKind::kUnderrun,
             .name = analysis::full_name(late.source->path, late.source->name),
             .start_ns = late.cycle.start_ns,
             .duration_ns = late.cycle.duration_ns,
             .index = late.cycle.index,
             .title = group.cause ? cause_title(catalog, *group.cause) : no_cause_title(group),
             .verdict = verdict_name(late, group.verdict),
             .cause = group.cause,
             .excess_ns = group.excesses_ns[at]});
    }
  }
}

void SavedHitches::add_transactions(store::Reader& reader, std::size_t file,
                                    const std::vector<Trigger>& triggers) {
  for (const Trigger& trigger : triggers) {
    if (trigger.kind != TriggerKind::kTransaction) continue;
    std::string title;
    analysis::for_each_transaction_of(reader, trigger.trace, [&](const analysis::Transaction& one) {
      if (title.empty() && !one.segments.empty()) title = longest_part(reader.catalog(), one);
    });
    place(reader, {}, reader.catalog()[trigger.track].process,
          {.file = file,
           .of = TriggerKind::kTransaction,
           .name = trigger.name,
           .start_ns = trigger.start_ns(),
           .duration_ns = trigger.duration_ns,
           .trace = trigger.trace,
           .title = title.empty() ? "its steps are not all in the file" : title,
           .excess_ns = trigger.duration_ns - trigger.limit_ns});
  }
}

SavedHitches::Survey SavedHitches::survey() {
  Survey survey{.repeats = remove_repeats(hitches_), .unexamined = unexamined_};
  remove_repeats(held_);
  survey.hitches = std::ssize(hitches_);
  survey.held = std::ssize(held_);
  std::ranges::stable_sort(hitches_, std::greater(), &SavedHitch::duration_ns);
  std::map<std::tuple<TriggerKind, std::string, std::string>, std::size_t> positions;
  for (SavedHitch& hitch : hitches_) {
    const auto [position, is_new] =
        positions.try_emplace({hitch.of, hitch.verdict, hitch.title}, positions.size());
    if (is_new) survey.groups.emplace_back();
    SavedGroup& group = survey.groups[position->second];
    group.excess_ns = saturating_add(group.excess_ns, hitch.excess_ns);
    group.hitches.push_back(std::move(hitch));
  }
  std::ranges::stable_sort(survey.groups, std::greater(), &SavedGroup::excess_ns);
  return survey;
}

}  // namespace tickline::reports
