#include "formats/perfetto/importer.hpp"

#include <fmt/core.h>

#include "formats/chrome/importer.hpp"
#include "formats/input/expansion.hpp"
#include "formats/perfetto/translator.hpp"
#include "formats/sort/stage.hpp"

namespace tickline::formats::perfetto {

namespace {

constexpr std::int64_t kBytesBetweenReports = 1 << 20;

// Both passes over the packets. What they remember is freed before the events are delivered.
class Passes {
 public:
  Passes(chrome::SortedEvents& events, const ProgressCallback& progress)
      : events_(events), progress_(progress), timeline_(events.timeline), tracks_(timeline_) {}

  // The first pass.
  void survey(const Packet& packet) {
    const Spot spot{events_.problems, packet.position};
    last_position_ = packet.position;
    if (!machine_ && (packet.head.has_event || !packet.track.empty()))
      machine_ = packet.head.machine;
    try {
      if (!packet.snapshot.empty())
        clocks_.add(Snapshot(packet.snapshot), packet.head.machine, spot);
      if (machine_.value_or(packet.head.machine) == packet.head.machine)
        tracks_.describe(packet, spot);
      packet.pack(payload_);
    } catch (const Malformed&) {
      spot.note(kBrokenPacket);
      Packet{.head = {.sequence = packet.head.sequence,
                      .machine = packet.head.machine,
                      .is_broken = true}}
          .pack(payload_);
    }
    // They are in order already: the sort is here to hold them, on disk if they are many.
    keeper_.add({packet_count_++, packet.position, 0}, payload_);
  }

  void translate(const Input& input) {
    keeper_.finish();
    const std::uint32_t machine = machine_.value_or(0);
    clocks_.settle(machine);
    Translator translator(events_, timeline_, tracks_, clocks_);
    Stage stage(progress_, "decoding", kept_.record_count());
    Packet packet;
    kept_.drain([&](const SortKey& key, std::string_view payload) {
      packet.position = key.second;
      packet.unpack(payload);
      if (packet.head.machine == machine || packet.head.breaks_all) {
        translator.add(packet);
      } else if (packet.head.has_event) {
        events_.problems.note(kOtherMachine, packet.position);
      }
      // Each event gets its own copy of the interned texts that it names.
      if (expands_too_far(last_position_,
                          events_.timeline.spilled_bytes() + events_.halves.spilled_bytes())) {
        input.refuse("its events repeat interned texts to " + std::string(kExpansionLimit));
      }
      stage.step();
    });
    translator.finish();
    timeline_.finish();
  }

 private:
  chrome::SortedEvents& events_;
  const ProgressCallback& progress_;
  chrome::TimelineFeeder timeline_;
  Tracks tracks_;
  Clocks clocks_;
  // Machines have clocks and pids of their own, so only the first that has a track is read.
  std::optional<std::uint32_t> machine_;
  ExternalSort kept_;
  ExternalSort::Feeder keeper_{kept_};
  std::int64_t packet_count_ = 0;
  std::int64_t last_position_ = 0;
  std::string payload_;
};

struct Outcome {
  PacketReader::End end;
  std::int64_t passed_over_count;
  std::string passed_over;
};

Outcome read_events(Input& input, chrome::SortedEvents& events, const ProgressCallback& progress) {
  Passes passes(events, progress);
  std::int64_t next_report_position = 0;
  PacketReader reader(events.problems, [&](const Packet& packet) {
    if (packet.position >= next_report_position) {
      progress("reading", input.share_read());
      next_report_position = packet.position + kBytesBetweenReports;
    }
    passes.survey(packet);
  });
  const PacketReader::End end = reader.read(input);
  passes.translate(input);
  return {end, reader.passed_over_count(), reader.passed_over()};
}

std::string why_nothing_is_usable(const Outcome& outcome, const Problems& problems,
                                  std::uint64_t end_offset) {
  if (const std::string skipped = problems.first_skipped(); !skipped.empty()) {
    return "no usable track events in the Perfetto trace: " + skipped;
  }
  std::string_view extent = "up to";
  if (outcome.end == PacketReader::End::kCutOff) extent = "before it is cut off at";
  if (outcome.end == PacketReader::End::kCorrupt) extent = "before it is corrupt at";
  return fmt::format("the Perfetto trace has no track events {} byte {}{}{}", extent, end_offset,
                     outcome.passed_over.empty() ? "" : ", only packets that are not imported: ",
                     outcome.passed_over);
}

}  // namespace

void import_events(Input& input, Sink& sink, const ProgressCallback& progress) {
  chrome::SortedEvents events;
  events.problems.reword(Problem::kEndWithoutBegin, kEndWithoutBegin);
  events.problems.reword(Problem::kFlowOutsideZone, kFlowOutsideZone);
  events.problems.reword(Problem::kUnmatchedFlow, kUnmatchedFlow);
  const Outcome outcome = read_events(input, events, progress);
  if (!chrome::deliver_events(events, sink, progress)) {
    input.refuse(why_nothing_is_usable(outcome, events.problems, input.offset()));
  }

  const std::string file_name = chrome::file_name_of(input);
  events.problems.report(sink, file_name);
  if (outcome.passed_over_count > 0) {
    sink.add_warning(
        {"passed_over_packets",
         fmt::format("packets of {} that are not imported: {}", file_name, outcome.passed_over),
         outcome.passed_over_count});
  }
  if (outcome.end == PacketReader::End::kCutOff)
    chrome::report_early_end(input, input.damage(), sink);
  if (outcome.end == PacketReader::End::kCorrupt)
    chrome::report_early_end(input, "no packet begins there", sink);
}

}  // namespace tickline::formats::perfetto
