#include "formats/spans/importer.hpp"

#include <fmt/core.h>

#include <map>

#include "formats/sort/stage.hpp"
#include "formats/spans/delivery.hpp"
#include "formats/spans/family.hpp"
#include "formats/spans/reading.hpp"
#include "record/clocks/clock_network.hpp"

namespace tickline::formats::spans {
namespace {

std::string why_nothing_is_usable(const FileOutcome& file, Position origin,
                                  std::uint64_t end_offset) {
  const std::string loss = file.problems.first_loss(
      [&](Position position) { return fmt::format("byte {}", position - origin); });
  if (!loss.empty()) return "no usable spans: " + loss;
  if (file.cut_offset) {
    return fmt::format("no whole span before the file is cut off at byte {}", *file.cut_offset);
  }
  return fmt::format("the trace is empty: no spans{} up to byte {}",
                     file.problems.has(Problem::kOtherSignal) ? ", only logs or metrics," : "",
                     end_offset);
}

void report_cut(const Input& input, const FileOutcome& file, std::string_view name, Sink& sink) {
  const std::string damage = input.damage();
  if (!file.cut_offset && damage.empty()) return;
  const std::uint64_t offset = file.cut_offset.value_or(input.offset());
  sink.add_warning({"cut_off",
                    fmt::format("{} {} byte {}{}; the whole spans are kept", name,
                                offset == input.offset() ? "ends early, at"
                                                         : "has a document that breaks off before",
                                offset, damage.empty() ? "" : ": " + damage),
                    1});
  sink.mark_incomplete();
}

}  // namespace

struct Importer::State {
  std::string locate(Position position) const {
    const auto& [origin, name] = *std::prev(file_names.upper_bound(position));
    return fmt::format("byte {} of {}", position - origin, name);
  }

  Sorts sorts;
  PieceParser own_parser{sorts};
  PieceParser other_parser{sorts};
  Problems problems;
  std::map<Position, std::string> file_names;  // By the position of their first byte.
  Position next_origin = 0;
};

Importer::Importer(Sink& sink, record::ClockNetwork& clocks) : sink_(sink), clocks_(clocks) {}

Importer::~Importer() = default;

void Importer::read(Input& input, const ProgressCallback& progress) {
  if (!state_) state_ = std::make_unique<State>();
  const Position origin = state_->next_origin;
  const std::string name = input.name().substr(input.name().rfind('/') + 1);
  state_->file_names[origin] = name;

  const auto report_progress = [&] { progress("reading", input.share_read()); };
  report_progress();
  const FileOutcome file =
      read_file(input, origin, state_->own_parser, state_->other_parser, report_progress);
  state_->next_origin += static_cast<Position>(input.offset()) + 1;
  if (file.span_count == 0) input.refuse(why_nothing_is_usable(file, origin, input.offset()));
  state_->problems.add(file.problems);
  report_cut(input, file, name, sink_);
}

void Importer::finish(const ProgressCallback& progress) {
  const std::unique_ptr<State> state = std::move(state_);
  if (!state) return;
  Sorts& sorts = state->sorts;
  state->own_parser.finish();
  state->other_parser.finish();
  const std::uint64_t span_count = sorts.by_trace.record_count();
  if (span_count == 0) return;

  RecordFeeder corrections(sorts);
  FamilyCheck check(corrections, state->problems);
  Stage joining(progress, "joining", span_count);
  drain_relatives(sorts, [&](TraceId trace, const Relative& span) {
    check.add(trace, span);
    joining.step();
  });
  check.finish();
  corrections.finish();

  const ClockId clock = clocks_.clock_for({kUnixTimeIdentity, "Unix time", 0});
  Delivery delivery(sink_, clock, sorts.resources, state->problems);
  Stage storing(progress, "storing", span_count);
  drain_spans(sorts, [&](SpanRecord& span, Position position) {
    delivery.add(span, position);
    storing.step();
  });
  state->problems.report(sink_, [&](Position position) { return state->locate(position); });
}

}  // namespace tickline::formats::spans
