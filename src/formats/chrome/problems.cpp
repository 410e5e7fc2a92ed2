#include "formats/chrome/problems.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tickline::formats::chrome {
namespace {

struct Description {
  std::string code;
  std::string text;
};

std::string_view meaning_of_phase(char phase) {
  const auto is_one_of = [&](std::string_view phases) {
    return phases.find(phase) != std::string_view::npos;
  };
  if (is_one_of("P")) return "samples";
  if (is_one_of("NOD")) return "objects";
  if (is_one_of("Vv")) return "memory dumps";
  if (is_one_of("c")) return "clock sync";
  if (is_one_of("()")) return "contexts";
  if (is_one_of("=")) return "linked ids";
  return "unknown";
}

Description describe(Problem problem, char phase) {
  switch (problem) {
    case Problem::kBrokenJson:
      return {"broken_json", "events that are not a valid JSON object"};
    case Problem::kHugeEvent:
      return {"huge_event", "events of over 16 MiB"};
    case Problem::kNoPhase:
      return {"bad_phase", "events without a \"ph\" of one character"};
    case Problem::kUnsupportedPhase:
      return {fmt::format("unsupported_phase_{}", phase),
              fmt::format("events of the unsupported phase \"{}\" ({})", phase,
                          meaning_of_phase(phase))};
    case Problem::kBadTime:
      return {"bad_timestamp",
              "events whose \"ts\" is missing, not a number, or beyond 146 years of microseconds"};
    case Problem::kBadDuration:
      return {"bad_duration",
              "X events whose \"dur\" is missing, not a number, negative or too large"};
    case Problem::kNoId:
      return {"missing_id", "async or flow events without an \"id\""};
    case Problem::kBadThread:
      return {"bad_thread",
              "events whose \"pid\" or \"tid\" is a structure or over 255 bytes long"};
    case Problem::kEmptyCounter:
      return {"empty_counter", "counter events with no number in \"args\""};
    case Problem::kEndWithoutBegin:
      return {"unmatched_end", "E events with no B before them"};
    case Problem::kSpanEndWithoutBegin:
      return {"unmatched_span", "async ends with no begin before them"};
    case Problem::kFlowOutsideZone:
      return {"flow_outside_zone", "flow events with no zone to bind to"};
    case Problem::kUnmatchedFlow:
      return {"unmatched_flow", "flow events whose other end is missing or has no zone"};
    case Problem::kTooManyOpenFlows:
      return {"too_many_open_flows", "flow events that waited while 250,000 more flows were open"};
    case Problem::kTooManyOpenZones:
      return {"too_many_open_zones", "events past the limit on zones that are open at once"};
    case Problem::kTooManyTracks:
      return {"too_many_tracks", "events past the limit of about 100,000 tracks and plots"};
    case Problem::kRepairedText:
      return {"repaired_text",
              "repaired events with bytes that are not UTF-8, control characters or bad escapes"};
    case Problem::kLongText:
      return {"text_cut", "shortened names and values of over 1 MiB, or categories of over 1 KiB"};
    case Problem::kHugeArgs:
      return {"huge_args",
              "left out args past 4,096 values, 4 MiB, 32 levels or a key of 1 KiB in an event"};
    case Problem::kBadCounterValue:
      return {"bad_counter_value", "left out values of counters that are not numbers"};
    case Problem::kTooManyNames:
      return {"too_many_names",
              "past about 250,000 distinct names, new ones count as \"(other names)\""};
    case Problem::kOverlap:
      return {"overlapping_zones", "zones that overlap others without nesting are on extra tracks"};
    case Problem::kTooManyOverlaps:
      return {"too_many_overlaps",
              "overlapping zones past the limit on extra tracks are kept as spans, not as zones"};
    case Problem::kTooManyOpenSpans:
      return {"too_many_open_spans",
              "spans are left unfinished where over 4,096, or 32 MiB, of one id were open at once"};
    case Problem::kUnmatchedBinding:
      return {"unmatched_bind_id", "zones with \"flow_in\" whose source is missing have no link"};
    case Problem::kIgnoredSection:
      return {"ignored_section", "\"samples\" and \"systemTraceEvents\" are not imported"};
    case Problem::kTrailingText:
      return {"trailing_text", "ignored text after the end of the trace"};
  }
  return {};
}

bool skips_event(Problem problem) {
  return problem < Problem::kRepairedText;
}

}  // namespace

void Problems::note(Problem problem, std::int64_t position, char phase) {
  Tally& tally = tallies_[{problem, phase}];
  ++tally.count;
  tally.first_position = std::min(tally.first_position, position);
}

void Problems::note(const Cause& cause, std::int64_t position) {
  Tally& tally = cause_tallies_[&cause];
  ++tally.count;
  tally.first_position = std::min(tally.first_position, position);
}

void Problems::add(const Problems& others) {
  for (const auto& [cause, other] : others.tallies_) {
    Tally& tally = tallies_[cause];
    tally.count += other.count;
    tally.first_position = std::min(tally.first_position, other.first_position);
  }
}

void Problems::report(Sink& sink, std::string_view file_name) const {
  for (const Finding& found : findings()) {
    sink.add_warning(
        {found.code, fmt::format("{} of {}", found.text, file_name), found.tally.count});
    if (found.skips_event) sink.add_skipped_events(found.tally.count);
  }
}

std::string Problems::first_skipped() const {
  std::string first;
  std::int64_t first_position = INT64_MAX;
  for (const Finding& found : findings()) {
    if (!found.skips_event || found.tally.first_position >= first_position) continue;
    first_position = found.tally.first_position;
    first = found.text;
  }
  return first;
}

std::vector<Problems::Finding> Problems::findings() const {
  std::vector<Finding> all;
  const auto add_finding = [&](const Cause& cause, const Tally& tally) {
    all.push_back({std::string(cause.code),
                   fmt::format("{}{}; first at byte {}", cause.skips_event ? "skipped " : "",
                               cause.text, tally.first_position),
                   cause.skips_event, tally});
  };
  for (const auto& [cause, tally] : cause_tallies_) add_finding(*cause, tally);
  for (const auto& [key, tally] : tallies_) {
    if (const auto reworded = rewordings_.find(key.first); reworded != rewordings_.end()) {
      add_finding(*reworded->second, tally);
    } else {
      const Description description = describe(key.first, key.second);
      add_finding({description.code, description.text, skips_event(key.first)}, tally);
    }
  }
  return all;
}

}  // namespace tickline::formats::chrome
