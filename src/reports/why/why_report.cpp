#include <algorithm>

#include "analysis/common/caveats.hpp"
#include "analysis/flight/triggers.hpp"
#include "reports/transactions/transaction_reports.hpp"
#include "reports/why/answers.hpp"
#include "reports/why/trigger_answer.hpp"
#include "store/read/traces.hpp"

namespace tickline::reports {
namespace {

struct Question {
  Question(const Arguments& arguments, const Style& style)
      : choice(arguments, style), frames(arguments, choice) {
    for (const char* name : {"loop", "loop-id", "period"}) {
      asks_for_loops = asks_for_loops || arguments.has(name);
    }
    for (const char* name : {"set", "set-id", "budget", "depth"}) {
      if (asks_for_loops && arguments.has(name)) {
        throw UsageError(std::string("--") + name + " is for frames and zones, not for loops");
      }
    }
    if (asks_for_loops || !frames.is_asked_for()) loops.emplace(arguments);
  }

  WhyChoice choice;
  WhyRequest frames;
  std::optional<LoopRequest> loops;  // Unless frames were asked for.
  bool asks_for_loops = false;
  bool wants_groups = true;
};

// With no options the answer is about frames, with a second part about the loops. A capture that
// has only loops, or was saved for an underrun, gets only that part.
Answer answer(store::Reader& reader, const Question& question, const Trigger* trigger,
              const Style& style) {
  const store::Catalog& catalog = reader.catalog();
  const WhyChoice& choice = question.choice;
  const bool may_have_loops = question.loops && !catalog.loops.empty();
  const bool is_for_underrun =
      may_have_loops && trigger != nullptr && trigger->kind == TriggerKind::kUnderrun;
  const bool has_frames = !question.asks_for_loops && !is_for_underrun &&
                          (!may_have_loops || !catalog.frame_sets.empty());
  const bool has_loops =
      !has_frames || (may_have_loops && !choice.is_of_one() && question.wants_groups);

  WhyFindings frames;
  UnderrunFindings loops;
  if (has_frames) question.frames.investigate(reader, frames, trigger);
  if (has_loops)
    investigate_underruns(reader, *question.loops, choice, loops,
                          is_for_underrun ? trigger : nullptr);
  frames.shows_groups = loops.shows_groups = question.wants_groups;
  const analysis::SeriesFrame& late = (has_frames ? frames.explanation : loops.explanation).frame;
  const std::vector<Warning> warnings = analysis::caveats(
      reader, {choice.is_of_one() ? TimeRange{late.start_ns, late.end_ns()} : choice.range});

  if (!style.json) {
    std::string text = has_frames ? answer_text(catalog, frames, style) : "";
    if (has_loops) text += (has_frames ? "\n" : "") + answer_text(catalog, loops, style);
    return {text, warnings};
  }
  JsonWriter json;
  json.begin_object();
  has_frames ? write_answer(json, catalog, frames) : write_answer(json, catalog, loops);
  if (has_frames && has_loops) {
    write_answer(json.key("underruns").begin_object(), catalog, loops);
    json.end_object();
  }
  return {json.warnings(warnings).end_object().take(), warnings};
}

Query prepare_with(const Arguments& arguments, const Style& style, bool wants_groups) {
  const auto has_any = [&](std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&](const char* name) { return arguments.has(name); });
  };
  const bool asks_for_transactions = has_any({"trace", "transaction", "where"});
  const bool asks_for_others = has_any({"set", "set-id", "zone", "loop", "loop-id", "period",
                                        "index", "at", "track", "depth", "budget"});
  if (asks_for_transactions && asks_for_others) {
    throw UsageError("--trace, --transaction and --where are not for frames, zones or loops");
  }
  const std::optional<analysis::TransactionName> name = named_transaction(arguments);
  if (name && arguments.has("transaction"))
    throw UsageError("give only one of --trace and --transaction");
  SurveyRequest request(arguments);
  if (const auto group = arguments.text("transaction")) request = request.with_name(*group);

  const bool is_bare = !asks_for_transactions && !asks_for_others && !has_any({"from", "to"});
  Question question(arguments, style);
  question.wants_groups = wants_groups;

  const auto explain = [=](store::Reader& reader, const Trigger* trigger) {
    const store::Catalog& catalog = reader.catalog();
    if (trigger != nullptr && trigger->kind == TriggerKind::kTransaction)
      return transaction_why_answer(reader, request, {{trigger->trace}}, style);
    if (asks_for_transactions ||
        (!asks_for_others && catalog.frame_sets.empty() && catalog.loops.empty() &&
         store::Traces(reader).step_count() > 0)) {
      return transaction_why_answer(reader, request, name, style);
    }
    return answer(reader, question, trigger, style);
  };
  return [=](store::Reader& reader) {
    const std::vector<Trigger> triggers =
        is_bare ? analysis::without_leftovers(analysis::read_triggers(reader))
                : std::vector<Trigger>();
    if (triggers.empty()) return explain(reader, nullptr);
    // A file that was saved for a crash or a call may have been saved for a hitch too.
    std::vector<Trigger> late = triggers;
    std::erase_if(late, [](const Trigger& trigger) { return !trigger.is_lateness(); });
    return trigger_answer(
        reader, analysis::worst_of(triggers),
        [&] { return explain(reader, late.empty() ? nullptr : &analysis::worst_of(late)); }, style);
  };
}

Query prepare(const Arguments& arguments, const Style& style) {
  return prepare_with(arguments, style, true);
}

}  // namespace

Answer why_of_trigger_alone(store::Reader& reader, const Arguments& arguments, const Style& style) {
  return prepare_with(arguments, style, false)(reader);
}

Report why_report() {
  using Kind = Option::Kind;
  return {
      "why",
      "Why a frame, zone, cycle or transaction was late; by default the worst",
      "  tickline why game.tickline\n"
      "  tickline why game.tickline --set render --index 212\n"
      "  tickline why game.tickline --at 3.5s\n"
      "  tickline why game.tickline --loop mixer\n"
      "  tickline why game*.tickline\n"
      "  tickline why app.tickline --transaction checkout\n"
      "  tickline why trace.json --zone 'audio callback' --period 4ms\n"
      "  tickline why server.json --zone 'handle request' --json",
      {kSetOption,
       kSetIdOption,
       kZoneAsFramesOption,
       kLoopOption,
       kLoopIdOption,
       {Kind::kValue, "period", "TIME", "Take the starts of --zone for a loop's wake-ups"},
       {Kind::kValue, "index", "N", "Explain this frame, instance or cycle, counted from 0"},
       {Kind::kValue, "at", "TIME", "Explain the frame, instance or cycle that holds this time"},
       {Kind::kValue, "track", "ID",
        "With --depth and --at: explain the zone at that place. With --period: only this track"},
       {Kind::kValue, "depth", "N", "That zone's depth, from 0"},
       kBudgetOption,
       {Kind::kValue, "transaction", "NAME", "Explain the slowest transaction of this name"},
       kTraceOption,
       kRootOption,
       kWhereOption,
       kFromOption,
       kToOption,
       {Kind::kValue, "limit", "N",
        "Group the worst N hitches; 0 is all (default: as many as can be examined quickly)"}},
      prepare};
}

}  // namespace tickline::reports
