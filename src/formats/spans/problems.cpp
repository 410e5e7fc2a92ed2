#include "formats/spans/problems.hpp"

#include <algorithm>

namespace tickline::formats::spans {
namespace {

struct Description {
  const char* code;
  const char* text;
};

Description describe(Problem problem) {
  switch (problem) {
    case Problem::kBrokenSpan:
      return {"broken_span", "skipped spans that are not a valid JSON object"};
    case Problem::kHugeSpan:
      return {"huge_span", "skipped spans of over 16 MiB"};
    case Problem::kBadTraceId:
      return {"bad_trace_id",
              "skipped spans whose trace id is missing, zero, or not 16 bytes in hex or base64"};
    case Problem::kBadSpanId:
      return {"bad_span_id",
              "skipped spans whose span id is missing, zero, or not 8 bytes in hex or base64"};
    case Problem::kBadStart:
      return {"bad_span_start",
              "skipped spans whose start is missing, not a number, or not between 1970 and 2116"};
    case Problem::kBrokenJson:
      return {"broken_json", "passed over broken JSON around the spans"};
    case Problem::kStrayText:
      return {"stray_text", "passed over text that is not JSON"};
    case Problem::kOtherSignal:
      return {"ignored_signal", "OTLP logs, metrics and profiles are not imported"};
    case Problem::kRepairedText:
      return {"repaired_text",
              "repaired spans with bytes that are not UTF-8, control characters or bad escapes"};
    case Problem::kHugeAttributes:
      return {"huge_attributes",
              "shortened texts of over 1 MiB, or left out attributes that are too many, too large "
              "or nested too deeply"};
    case Problem::kBadEnd:
      return {"bad_span_end",
              "spans whose end is missing, not a number or before their start are unfinished"};
    case Problem::kBadParentId:
      return {"bad_parent_id", "spans whose parent's id is not 8 bytes in hex or base64 are roots"};
    case Problem::kBadEventTime:
      return {"bad_event_time", "events without a usable time are put at the start of their span"};
    case Problem::kNoService:
      return {"no_service", "spans whose service is not named count as \"unknown_service\""};
    case Problem::kDuplicate:
      return {"duplicate_spans", "spans that were given again count once"};
    case Problem::kIdClash:
      return {"span_id_clash", "spans with the id of a different span of their trace got a new id"};
    case Problem::kCycle:
      return {"parent_cycle", "where parents form a cycle, its earliest span is made a root"};
    case Problem::kHugeTrace:
      return {"huge_trace",
              "traces of over 500,000 spans are checked for duplicates and cycles only in parts"};
    case Problem::kTooManyProcesses:
      return {"too_many_processes",
              "past 10,000 instances of services, the spans of new ones share processes"};
    case Problem::kTooManyNames:
      return {"too_many_names",
              "past about 250,000 distinct names, new ones count as \"(other names)\""};
    case Problem::kCount:
      break;
  }
  return {"", ""};
}

}  // namespace

void Problems::count(Problem problem, const Tally& more) {
  Tally& tally = tallies_[static_cast<std::size_t>(problem)];
  tally = {tally.count + more.count, std::min(tally.first, more.first)};
}

void Problems::add(const Problems& others) {
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    count(static_cast<Problem>(i), others.tallies_[i]);
  }
}

std::string Problems::message(std::size_t index, const Locator& locate) const {
  return describe(static_cast<Problem>(index)).text +
         ("; first at " + locate(tallies_[index].first));
}

void Problems::report(Sink& sink, const Locator& locate) const {
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    if (tallies_[i].count == 0) continue;
    const auto problem = static_cast<Problem>(i);
    sink.add_warning({describe(problem).code, message(i, locate), tallies_[i].count});
    if (problem < Problem::kBrokenJson) sink.add_skipped_events(tallies_[i].count);
  }
}

std::string Problems::first_loss(const Locator& locate) const {
  const auto losses = std::span(tallies_).first(static_cast<std::size_t>(Problem::kStrayText));
  const auto first = std::ranges::min_element(losses, {}, &Tally::first);
  return first->count == 0 ? "" : message(first - losses.begin(), locate);
}

}  // namespace tickline::formats::spans
