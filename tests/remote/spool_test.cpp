// Spool files of real programs, and reading them back.

#include <gmock/gmock.h>

#include <deque>
#include <filesystem>

#include "record/recorder.hpp"
#include "record/remote/spool_import.hpp"
#include "record/remote/stream_packets.hpp"
#include "remote/device.hpp"
#include "support/child_process.hpp"
#include "support/memory_sink.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

struct Imported : MemorySink {
  explicit Imported(const Words& paths = {}) { add(paths); }

  Words add(const Words& paths) {
    record::SpoolImport spools;
    for (const std::string& path : paths) spools.add(path);
    Words copies = spools.read(*this, network);
    network.settle();
    return copies;
  }

  // Those of the step "work" that are finished.
  std::vector<int> numbers() const {
    std::vector<int> found;
    for (const Zone& zone : zones) {
      if (zone.finished && !zone.label.empty()) found.push_back(std::stoi(zone.label));
    }
    return found;
  }

  Words warning_codes() const {
    Words codes;
    for (const auto& [code, warning] : warnings) codes.push_back(code);
    return codes;
  }

  record::ClockNetwork network{*this};
};

// All that does not depend on time.
Words outline(const MemorySink& sink) {
  Words lines;
  for (const MemorySink::Zone& zone : sink.zones) {
    const Site& site = sink.sites[raw(zone.site)];
    lines.push_back(sink.tracks[raw(zone.track)].name + std::string(zone.depth, '.') + site.path +
                    zone.name + zone.label + site.file + site.function + std::to_string(site.line) +
                    (zone.finished ? "" : "!"));
  }
  for (const auto& message : sink.messages) lines.push_back(message.text);
  for (const auto& step : sink.steps) lines.push_back(sink.sites[raw(step.site)].name);
  for (const Frame& frame : sink.frames) lines.push_back("frame " + std::to_string(frame.index));
  for (const MemorySink::Sample& sample : sink.samples) {
    lines.push_back(sink.plots[raw(sample.plot)].name +
                    std::visit([](auto value) { return std::to_string(value); }, sample.value));
  }
  for (const auto& [name, group] : sink.groups)
    lines.push_back(name + (group.is_enabled ? "+" : "-"));
  std::ranges::sort(lines);
  return lines;
}

std::vector<int> range(int first, int end) {
  std::vector<int> numbers;
  for (int number = first; number < end; ++number) numbers.push_back(number);
  return numbers;
}

Words files_in(const std::string& folder) {
  Words paths;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

class Spool : public testing::Test {
 protected:
  RunOptions options(Words environment = {}) const {
    environment.push_back("TICKLINE_SPOOL=" + spool_);
    return {.environment = environment};
  }

  Words spool(const Words& steps, const Words& environment = {}) const {
    EXPECT_EQ(run(device(steps), options(environment)).err, "");
    return files_in(spool_);
  }

  std::uintmax_t spooled_bytes() const {
    std::uintmax_t bytes = 0;
    for (const std::string& path : files_in(spool_)) bytes += fs::file_size(path);
    return bytes;
  }

  // Five files, each of ten works inside one zone.
  Words series() const {
    Words steps{"enter=main"};
    for (int file = 0; file < 4; ++file) steps.insert(steps.end(), {"work=10", "finish-file"});
    steps.insert(steps.end(), {"work=10", "leave"});
    return spool(steps);
  }

  const TempFolder folder_;
  const std::string spool_ = folder_.file("made/for/it");
};

TEST_F(Spool, HoldsWhatALocalRecordingHolds) {
  const Words steps{"work=3000", "threads=2000", "everything", "fibers", "groups", "last-words"};
  MemorySink local;
  record::Recorder({.command = device(steps), .lossless = true}).run(local);
  for (const char* clock : {"TICKLINE_CLOCK=", "TICKLINE_CLOCK=monotonic"}) {
    fs::remove_all(spool_);
    const Words files = spool(steps, {"TICKLINE_SPOOL_FILE_SIZE=8KiB", clock});
    const Imported imported(files);
    EXPECT_GT(files.size(), 8);
    EXPECT_THAT(imported.processes, SizeIs(1));
    EXPECT_THAT(imported.warning_codes(), IsEmpty());
    EXPECT_TRUE(outline(imported) == outline(local));
  }
}

TEST_F(Spool, KeepsTimesOnTheProgramsOwnClockOverLongPauses) {
  const Imported imported(spool({"truth", "sleep=2200", "truth"}, {"CLOCK_HOURS=-5"}));
  ASSERT_THAT(imported.messages, SizeIs(4));
  for (const std::size_t at : {0, 2}) {
    const std::string& truth = imported.messages[at + 1].text;
    const Nanos true_ns = imported.messages[at].time_ns + 5 * 3'600'000'000'000;
    EXPECT_GT(true_ns, std::stoll(truth) - 100'000);
    EXPECT_LT(true_ns, std::stoll(truth.substr(truth.find(' '))) + 100'000);
  }
}

TEST_F(Spool, AProgramThatRecordsNothingLeavesNoFile) {
  EXPECT_THAT(spool({"flush"}), IsEmpty());
}

TEST_F(Spool, EveryFileDecodesAloneAtTheTrueDepth) {
  const Words files = series();
  ASSERT_THAT(files, SizeIs(5));
  for (int index = 0; index < 5; ++index) {
    const Imported alone({files[index]});
    EXPECT_EQ(alone.numbers(), range(10 * index, 10 * index + 10));
    EXPECT_EQ(alone.zones.back().depth, 2);
    EXPECT_EQ(alone.warnings.contains("earlier_events_elsewhere"), index != 0);
    EXPECT_EQ(alone.warnings.contains("later_events_elsewhere"), index != 4);
    EXPECT_THAT(alone.gaps, IsEmpty());
  }
}

TEST_F(Spool, AFileThatStartsInsideAFiberKeepsItsZonesThere) {
  const Imported second({spool({"fibers"}).at(1)});
  EXPECT_THAT(second.warning_codes(), ElementsAre("earlier_events_elsewhere"));
  const auto inner = std::ranges::find(second.zones, "inner", &MemorySink::Zone::name);
  ASSERT_NE(inner, second.zones.end());
  EXPECT_EQ(second.tracks[raw(inner->track)].kind, TrackKind::kFiber);
  EXPECT_EQ(inner->depth, 2);
}

TEST_F(Spool, JoinsFilesInAnyOrderAndTakesTheLongestOfEachOnce) {
  const Words files = series();
  const std::string cut = folder_.write("cut", read_file(files[2]).substr(0, 300));
  Imported imported;
  EXPECT_THAT(imported.add({cut, files[4], files[2], files[0], files[3], files[1], files[0]}),
              ElementsAre(files[0], cut));
  EXPECT_THAT(imported.add(files), SizeIs(5));
  EXPECT_THAT(imported.processes, SizeIs(1));
  EXPECT_EQ(imported.numbers(), range(0, 50));
  EXPECT_TRUE(imported.zones.front().finished);
  EXPECT_THAT(imported.warning_codes(), IsEmpty());
  EXPECT_TRUE(imported.complete);
}

TEST_F(Spool, MissingFilesAreAGapOfTheExactSize) {
  const Words files = series();
  const Imported imported({files[0], files[3], files[4]});
  ASSERT_THAT(imported.gaps, SizeIs(1));
  EXPECT_EQ(imported.gaps[0].reason, GapReason::kNotReceived);
  EXPECT_EQ(imported.gaps[0].dropped_events, 20 * kEventsPerWork);
  EXPECT_THAT(imported.numbers(), SizeIs(30));
  EXPECT_FALSE(imported.zones.front().finished) << "it may have ended and begun again in the gap";
}

TEST_F(Spool, SaysSoIfOnlyAShorterCopyWasTakenBefore) {
  const std::string file = spool({"work=10", "flush", "work=10"}).at(0);
  const std::string bytes = read_file(file);
  Imported imported({folder_.write("cut", bytes.substr(0, bytes.size() - 60))});
  EXPECT_FALSE(imported.complete);
  imported.add({file});
  EXPECT_EQ(imported.warnings.at("spool_cut_short").count, 2);
}

TEST_F(Spool, DropsAreCountedExactlyAlsoIfNoRecordTellsThem) {
  const Imported imported(spool({"sleep=700", "work=100000"}, {"TICKLINE_BUFFER=256KiB"}));
  std::int64_t events = 0;
  std::int64_t stand_ins = 0;
  for (const Gap& gap : imported.gaps) events += gap.dropped_events;
  for (const MemorySink::Zone& zone : imported.zones) {
    if (zone.site == kUnknownSite) ++stand_ins;
    if (zone.site != kUnknownSite) events += zone.finished ? 2 : 1;
  }
  EXPECT_LE(events, 100'000 * kEventsPerWork);
  EXPECT_GE(events + stand_ins, 100'000 * kEventsPerWork);
}

TEST_F(Spool, KeepsTheNewestUnderTheCapOverRestartsAndSparesOtherFiles) {
  const Words limit{"TICKLINE_SPOOL_LIMIT=256KiB"};
  const Words first = spool({"work=5000"}, limit);
  const std::string other = folder_.write("made/for/it/notes.txt", "");
  Words files = spool({"work=40000", "flush"}, limit);
  EXPECT_LE(spooled_bytes(), 256 << 10);
  EXPECT_GT(spooled_bytes(), 200 << 10);
  EXPECT_FALSE(fs::exists(first.back()));
  EXPECT_EQ(std::erase(files, other), 1);
  const std::vector<int> numbers = Imported(files).numbers();
  EXPECT_EQ(numbers, range(numbers.at(0), 40000));
}

TEST_F(Spool, SeveralProcessesShareTheCap) {
  std::deque<ChildProcess> programs;
  const std::string end = folder_.file("end");
  for (int index = 0; index < 5; ++index) {
    programs.emplace_back(
        device({"work=20000", "flush", "say=sent", "await=" + end, "work=1", "flush"}),
        options({"TICKLINE_SPOOL_LIMIT=256KiB"}));
  }
  for (const ChildProcess& program : programs) program.wait_for_output("sent");
  EXPECT_LE(spooled_bytes(), 256 << 10);
  folder_.write("end", "");
  for (ChildProcess& program : programs) EXPECT_EQ(program.wait().err, "");
  EXPECT_LE(spooled_bytes(), 256 << 10);
  EXPECT_THAT(Imported(files_in(spool_)).processes, SizeIs(5));
}

TEST_F(Spool, HandsOverEachFileAndThatOfAKilledProgramAtTheNextStart) {
  const TempFolder uploads;
  ChildProcess alive(device({"work=1", "flush", "say=sent", "await=never"}), options());
  alive.wait_for_output("sent");
  const Words left = spool({"work=7", "flush", "kill"});
  ASSERT_THAT(left, ElementsAre(EndsWith(".open"), EndsWith(".open")));
  EXPECT_EQ(Imported({left[1]}).numbers(), range(0, 7));

  const RunResult next = run(device({"upload=" + uploads.path(), "work=2", "finish-file", "work=3",
                                     "finish-file", "say=done", "kill"}),
                             options());
  EXPECT_EQ(next.out, "uploaded\nuploaded\nuploaded\ndone\n");
  EXPECT_THAT(files_in(spool_), ElementsAre(left[0]));
  const Imported uploaded(files_in(uploads.path()));
  EXPECT_THAT(uploaded.numbers(), SizeIs(12));
  EXPECT_THAT(uploaded.warning_codes(), ElementsAre("later_events_elsewhere", "spool_cut_short"));
  EXPECT_TRUE(uploaded.complete);
}

TEST_F(Spool, GoesOnAsANewProcessOnANewClockAfterASuspend) {
  for (const char* clock : {"TICKLINE_CLOCK=", "TICKLINE_CLOCK=monotonic"}) {
    fs::remove_all(spool_);
    const Imported imported(spool({"work=3", "flush", "suspend", "truth", "work=4"}, {clock}));
    ASSERT_THAT(imported.processes, SizeIs(2));
    EXPECT_NE(imported.processes[0].clock, imported.processes[1].clock);
    ASSERT_EQ(imported.numbers(), range(0, 7));
    for (const MemorySink::Zone& zone : imported.zones) {
      if (zone.label.empty()) continue;
      EXPECT_EQ(raw(imported.tracks[raw(zone.track)].process), std::stoi(zone.label) < 3 ? 0 : 1);
    }
    const Nanos true_ns = imported.messages.at(0).time_ns + 3'600'000'000'000;
    EXPECT_GT(true_ns, std::stoll(imported.messages.at(1).text) - 1'000'000);
    EXPECT_THAT(imported.warning_codes(), IsEmpty());
  }
}

TEST_F(Spool, AForkedChildWritesItsOwnFile) {
  run(device({"work=2", "flush", "fork=3", "work=4"}, "plain_device"), options());
  const Words files = files_in(spool_);
  const Imported imported(files);
  EXPECT_THAT(imported.processes, SizeIs(2));
  EXPECT_THAT(imported.warning_codes(), IsEmpty());
  // Files that begin in the same millisecond have no order.
  ASSERT_THAT(files, SizeIs(2));
  const std::vector numbers{Imported({files[0]}).numbers(), Imported({files[1]}).numbers()};
  EXPECT_THAT(numbers, testing::UnorderedElementsAre(range(0, 6), range(2, 5)));
}

TEST_F(Spool, NeverWritesToADescriptorThatTheProgramHasTakenOver) {
  const std::string own = folder_.file("own");
  run(device({"work=2", "flush", "reopen=" + own, "work=4"}, "plain_device"), options());
  EXPECT_EQ(read_file(own), "");
  EXPECT_EQ(Imported(files_in(spool_)).numbers(), range(0, 6));
}

TEST_F(Spool, AProgramWhoseMainThreadExitsStillEnds) {
  EXPECT_EQ(run(device({"work=2", "end-thread"}, "plain_device"), options()).status, 0);
  EXPECT_THAT(files_in(spool_), ElementsAre(EndsWith(TL_SPOOL_SUFFIX)));
}

TEST_F(Spool, BadSettingsAreNamedOnceAndTheProgramRunsOn) {
  const std::string file = folder_.write("file", "");
  const RunResult blocked =
      run(device({"work=1", "try-flush", "work=1"}), {.environment = {"TICKLINE_SPOOL=" + file}});
  EXPECT_EQ(blocked.out, "not flushed\n");
  EXPECT_EQ(blocked.err,
            "tickline: cannot write to the folder of TICKLINE_SPOOL: Not a directory\n");
  EXPECT_THAT(run(device({"work=1"}), options({"TICKLINE_SPOOL_LIMIT=lots"})).err,
              HasSubstr("TICKLINE_SPOOL_LIMIT: not a size"));
  EXPECT_THAT(files_in(spool_), SizeIs(1));
  EXPECT_THROW(Imported({folder_.write("text", "no spool at all")}), Error);
}

// The sink throws if its contract is broken.
TEST_F(Spool, AnyDamageIsSurvivedAndOneThatTheChecksumShowsIsReported) {
  const std::string sound = read_file(
      spool({"work=20", "flush", "everything", "threads=3", "groups", "suspend", "work=2"}).at(0));
  check_property(400, [&](Dice& dice, int size) {
    std::string bytes = sound;
    char& flipped = bytes[dice.between(kTlStreamMagicBytes, std::ssize(bytes) - 1)];
    flipped = static_cast<char>(flipped ^ dice.between(1, 255));
    EXPECT_FALSE(Imported({folder_.write("flipped", bytes)}).complete);

    record::PacketSplitter splitter;
    splitter.add(sound);
    bytes = TL_STREAM_MAGIC;
    while (const auto packet = splitter.next()) {
      std::string payload(packet->payload);
      for (char& byte : payload) {
        if (packet->type != kTlPacketHello && dice.one_in(2000 / (1 + size / 4)))
          byte = static_cast<char>(dice.between(0, 255));
      }
      bytes += record::PacketBuilder(packet->type).raw(payload).finish();
    }
    EXPECT_NO_THROW(Imported({folder_.write("forged", bytes)}));
  });
}

}  // namespace
}  // namespace tickline::test
