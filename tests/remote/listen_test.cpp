// `tickline record --listen` with real programs and sockets.

#include <gmock/gmock.h>
#include <sys/socket.h>

#include <csignal>
#include <deque>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "record/remote/stream_packets.hpp"
#include "remote/device.hpp"
#include "remote/relay.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using record::PacketBuilder;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Null while the capture cannot be read.
json rows_of(const std::string& capture, const std::string& query) {
  const RunResult result = run_tickline({"sql", capture, query, "--json"});
  return result.status == 0 ? json::parse(result.out) : json();
}

json info_of(const std::string& capture) {
  return json::parse(run_tickline({"info", capture, "--json"}).out);
}

std::string hello(std::uint64_t run, std::uint64_t version = kTlStreamVersion) {
  PacketBuilder packet(kTlPacketHello);
  packet.number(version).text("").number(run).number(0).number(1).number(0);
  return TL_STREAM_MAGIC + packet.text("fake").text("host").text("").finish();
}

class Listen : public testing::Test {
 protected:
  void listen(const Words& options = {}, const std::string& address = "127.0.0.1:0",
              const Words& environment = {}) {
    Words command{
        binary_path("bin/tickline"), "record", "--force", "-o", capture_, "--listen", address};
    command.insert(command.end(), options.begin(), options.end());
    recorder_.emplace(command, RunOptions{.environment = environment});
    address_ = recorder_->wait_for_output("\n");
    address_.resize(address_.find('\n'));
  }

  void signal_recorder(int number) const { kill(recorder_.value().pid(), number); }

  RunResult stop() {
    signal_recorder(SIGINT);
    RunResult result = recorder_.value().wait();
    EXPECT_EQ(result.status, 0) << result.err;
    return result;
  }

  static RunOptions to(const std::string& address, Words environment = {}) {
    environment.push_back("TICKLINE_CONNECT=" + address);
    return {.environment = environment};
  }

  // The first column, as text.
  Words column(const std::string& query) const {
    Words values;
    for (const json& row : rows_of(capture_, query))
      values.push_back(row.front().is_string() ? row.front().get<std::string>()
                                               : row.front().dump());
    return values;
  }

  std::int64_t number(const std::string& query) const {
    const Words values = column(query);
    return values.empty() || values[0] == "null" ? -1 : std::stoll(values[0]);
  }

  std::int64_t zones(const std::string& name) const {
    return number("SELECT count(*) FROM zones WHERE name = '" + name + "'");
  }

  std::string warnings() const {
    const json found = info_of(capture_)["warnings"];
    return found.empty() ? "" : found.dump();
  }

  // Sends the bytes, and returns all that comes back before the recorder hangs up.
  std::string misbehave(const std::string& bytes) const {
    const FileDescriptor socket = connect_to(address_);
    send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    std::string answer;
    for (char byte = 0; recv(socket.get(), &byte, 1, 0) == 1;) answer += byte;
    return answer;
  }

  void signal_device(const std::string& name) const { folder_.write(name, ""); }
  std::string step(const std::string& name, const std::string& file) const {
    return name + "=" + folder_.file(file);
  }

  const TempFolder folder_;
  const std::string capture_ = folder_.file("out.tickline");
  std::optional<ChildProcess> recorder_;
  std::string address_;
};

TEST_F(Listen, TakesManyProgramsIntoOneCaptureUnderTheirServices) {
  listen();
  std::deque<ChildProcess> programs;
  for (int index = 0; index < 8; ++index) {
    programs.emplace_back(device({"work=500", "threads=500", "everything", "flush"}),
                          to(address_, {index == 0 ? "TICKLINE_SERVICE=shop" : "X=1"}));
  }
  for (ChildProcess& program : programs) EXPECT_EQ(program.wait().err, "");
  stop();
  EXPECT_THAT(column("SELECT name || count(*) FROM processes GROUP BY name ORDER BY name"),
              ElementsAre("device7", "shop1"));
  EXPECT_EQ(zones("inner"), 8 * 500);
  EXPECT_EQ(zones("threaded"), 8 * 4 * 500);
  EXPECT_EQ(number("SELECT count(*) FROM frames"), 8 * 3);
  EXPECT_EQ(number("SELECT count(*) FROM spans WHERE name = 'tap'"), 8 * 4);
  EXPECT_EQ(warnings(), "");
}

TEST_F(Listen, RecordsACommandTooAndEndsWithIt) {
  listen({"--", "sh", "-c", "TICKLINE_SERVICE=here \"$@\"; exit 7", "sh", device({}).front(),
          "work=3", step("await", "done")});
  EXPECT_EQ(run(device({"work=5", "flush"}), to("localhost" + address_.substr(9))).err, "");
  signal_device("done");
  EXPECT_EQ(recorder_->wait().status, 7);
  EXPECT_THAT(column("SELECT name FROM processes ORDER BY name"), ElementsAre("device", "here"));
  EXPECT_EQ(zones("inner"), 8);
}

TEST_F(Listen, RefusesBadOptionsBeforeItMakesACapture) {
  const auto complaint = [&](Words options) {
    options.insert(options.begin(), {"record", "-o", capture_});
    const RunResult result = run_tickline(options, {.environment = {"TICKLINE_TOKEN="}});
    EXPECT_EQ(result.status, 2);
    EXPECT_FALSE(std::filesystem::exists(capture_));
    return result.err;
  };
  EXPECT_THAT(complaint({}), HasSubstr("COMMAND is missing"));
  EXPECT_THAT(complaint({"--listen", "0.0.0.0:0"}), HasSubstr("needs a token"));
  EXPECT_THAT(complaint({"--listen", "[::]:0"}), HasSubstr("needs a token"));
  EXPECT_THAT(complaint({"--listen", "127.0.0.1:65536"}), HasSubstr("HOST:PORT"));
  EXPECT_THAT(complaint({"--listen", "0", "--lossless"}), HasSubstr("needs a COMMAND"));
  EXPECT_THAT(complaint({"--listen", "0", "--rotate-size", "5"}), HasSubstr("1MiB"));
  EXPECT_THAT(complaint({"--listen", "0", "--token-file", folder_.write("empty", "\n")}),
              HasSubstr("no token"));
  const Relay taken("", {});
  EXPECT_THAT(complaint({"--listen", taken.address()}), HasSubstr("in use"));
}

TEST_F(Listen, AdmitsOnlyTheRightToken) {
  listen({"--token-file", folder_.write("token", "secret\n")});
  for (const std::string token : {"", "secre", "secret2"}) {
    // On a loaded machine the program may end before the answer comes.
    EXPECT_TRUE(eventually([&] {
      const RunResult result = run(device({"work=1"}), to(address_, {"TICKLINE_TOKEN=" + token}));
      return result.err.find(token.empty() ? "it has no TICKLINE_TOKEN" : "is wrong") !=
             result.err.npos;
    }));
  }
  run(device({"work=2", "flush"}), to(address_, {"TICKLINE_TOKEN=secret"}));
  EXPECT_THAT(stop().err, Not(HasSubstr("secre")));
  EXPECT_EQ(zones("inner"), 2);
}

TEST_F(Listen, DropsBadClientsAndNamesThemWithoutHarmToTheOthers) {
  listen();
  ChildProcess good(device({step("work-until", "done"), "count", "flush"}), to(address_));
  const FileDescriptor silent = connect_to(address_);
  std::string wrong_sum = hello(1) + PacketBuilder(kTlPacketGroup).number(9).finish();
  wrong_sum.back() ^= 1;
  std::string probes = hello(2);
  for (int count = 0; count < 600; ++count) probes += PacketBuilder(kTlPacketProbe).finish();
  const std::string clock = PacketBuilder(kTlPacketClock)
                                .number(0)
                                .number(1)
                                .number(7)
                                .number(0)
                                .number(0)
                                .number(0)
                                .finish();

  EXPECT_THAT(misbehave("GET / HTTP/1.1\r\n\r\n"),
              HasSubstr("not the bytes of a Tickline program"));
  EXPECT_THAT(misbehave(hello(3, 99)), HasSubstr("version 99"));
  EXPECT_THAT(misbehave(wrong_sum), HasSubstr("checksum"));
  EXPECT_THAT(misbehave(probes), HasSubstr("floods"));
  EXPECT_THAT(misbehave(hello(4) + PacketBuilder(kTlPacketGroup).number(9).finish()),
              HasSubstr("before it has a clock"));
  // A packet of a type that is not known is skipped, and an id that would cost megabytes is not.
  EXPECT_THAT(misbehave(hello(5) + PacketBuilder(50).text("new").finish() + clock +
                        PacketBuilder(kTlPacketDefinition).number(4'000'000).finish()),
              HasSubstr("out of range"));
  signal_device("done");
  const std::string count = good.wait().out;
  const std::string notices = stop().err;
  EXPECT_THAT(notices, HasSubstr("dropped the client at 127.0.0.1:"));
  EXPECT_THAT(notices, HasSubstr("it sent no hello"));
  EXPECT_EQ("count " + std::to_string(zones("inner")) + "\n", count);
  EXPECT_THAT(warnings(), HasSubstr("fake at 127.0.0.1:"));
  EXPECT_EQ(info_of(capture_)["warnings"][0]["count"], 7);
}

TEST_F(Listen, AProgramWithoutARecorderRunsAndEndsAndSaysNothing) {
  const Relay hangs_up("", {});
  const RunResult result = run(device({"work=1000", "try-flush"}), to(hangs_up.address()));
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out + result.err, "not flushed\n");
  EXPECT_THAT(run(device({"work=1"}), to("no port")).err, HasSubstr("not HOST:PORT"));
}

TEST_F(Listen, AStoppedRecorderHoldsNobodyUpAndEveryLossIsCounted) {
  listen();
  ChildProcess program(device({"flush", "say=ready", step("await", "go"), "work=300000",
                               "say=worked", step("await", "end"), "flush", "work=1", "flush"}),
                       to(address_, {"TICKLINE_BUFFER=256KiB"}));
  program.wait_for_output("ready");
  signal_recorder(SIGSTOP);
  EXPECT_EQ(run(device({}), to(address_)).status, 0);
  signal_device("go");
  program.wait_for_output("worked");
  signal_recorder(SIGCONT);
  signal_device("end");
  program.wait();
  stop();
  // Each event that arrived is a zone's begin or its end, and a begin's zone has its name.
  const std::int64_t dropped = info_of(capture_)["dropped_events"];
  const std::int64_t arrived = 2 * number("SELECT count(*) FROM zones") +
                               number("SELECT count(*) FROM unfinished_zones WHERE site_id != 0");
  const std::int64_t stand_ins = number("SELECT count(*) FROM unfinished_zones WHERE site_id = 0");
  EXPECT_GT(dropped, 0);
  EXPECT_LE(arrived + dropped, 300'001 * kEventsPerWork);
  EXPECT_GE(arrived + dropped + stand_ins, 300'001 * kEventsPerWork);
}

TEST_F(Listen, LosesAndRepeatsNothingOverConnectionsThatBreak) {
  listen();
  Relay relay(address_, {});
  relay.break_after_bytes = 100'000;
  run(device({"enter=outer", "work=30000", "leave", "flush", "say=sent"}), to(relay.address()));
  stop();
  EXPECT_GT(relay.connections, 3);
  EXPECT_EQ(number("SELECT count(*) FROM processes"), 1);
  EXPECT_EQ(zones("outer"), 1);
  EXPECT_EQ(zones("inner"), 30000);
  EXPECT_EQ(number("SELECT count(DISTINCT label) FROM zones WHERE depth = 1"), 30000);
  EXPECT_EQ(info_of(capture_)["dropped_events"], 0);
}

TEST_F(Listen, ANewRecorderGetsTheRestOfARunAndSaysThatItIsTheRest) {
  listen();
  ChildProcess program(device({"enter=outer", "work=10", "flush", "say=sent", step("await", "go"),
                               "work=7", "say=worked", step("await", "back"), "leave", "flush"}),
                       to(address_));
  program.wait_for_output("sent");
  stop();
  EXPECT_EQ(zones("inner"), 10);
  EXPECT_THAT(warnings(), HasSubstr("left_running"));
  signal_device("go");
  program.wait_for_output("worked");
  listen({}, address_);
  signal_device("back");
  program.wait();
  stop();
  EXPECT_EQ(number("SELECT count(*) FROM zones WHERE name = 'inner' AND depth = 2"), 7);
  EXPECT_THAT(warnings(), HasSubstr("earlier_events_elsewhere"));
}

TEST_F(Listen, AKilledProgramKeepsWhatItSentAndIsNamed) {
  listen();
  run(device({"work=9", "flush", "kill"}), to(address_));
  stop();
  EXPECT_EQ(zones("inner"), 9);
  EXPECT_THAT(warnings(), HasSubstr("device went away"));
}

TEST_F(Listen, AForkedChildConnectsOnItsOwn) {
  listen();
  run(device({"work=2", "fork=3", "work=4", "flush"}, "plain_device"), to(address_));
  stop();
  EXPECT_THAT(
      column("SELECT count(*) FROM zones WHERE name = 'inner' GROUP BY track_id ORDER BY 1"),
      ElementsAre("3", "6"));
  EXPECT_EQ(warnings(), "");
}

TEST_F(Listen, SwitchesGroupsAtTheStartAndLater) {
  listen({"--disable", "Physics"});
  ChildProcess program(
      device({"flush", "groups", "flush", "say=ready", "await-audit", "groups", "flush"}),
      to(address_));
  program.wait_for_output("ready");
  EXPECT_EQ(run_tickline({"groups", capture_, "--enable", "audit"}).status, 0);
  program.wait();
  run(device({"flush", "groups", "flush"}), to(address_));
  stop();
  EXPECT_EQ(zones("physics"), 0);
  EXPECT_EQ(zones("audit"), 2);
}

TEST_F(Listen, LetsAnIdleRadioSleep) {
  listen();
  Relay relay(address_, {});
  ChildProcess program(
      device({"flush", "radio=0", "sleep=600", "say=idle", step("await", "go"), "work=5",
              "sleep=800", "say=waited", step("await", "wake"), "radio=1", step("await", "end")}),
      to(relay.address()));
  program.wait_for_output("idle");
  const std::size_t bytes = relay.bytes_up;
  signal_device("go");
  program.wait_for_output("waited");
  EXPECT_EQ(relay.bytes_up, bytes);
  signal_device("wake");
  EXPECT_TRUE(eventually([&] { return zones("inner") == 5; }));
}

TEST_F(Listen, SpoolsWhileTheRecorderIsAway) {
  listen();
  stop();
  ChildProcess program(device({"work=3", "flush", "say=spooled", step("work-until", "end")}),
                       to(address_, {"TICKLINE_SPOOL=" + folder_.file("spool")}));
  program.wait_for_output("spooled");
  listen({}, address_);
  EXPECT_TRUE(eventually([&] { return zones("inner") > 0; }));
  EXPECT_THAT(column("SELECT label FROM zones WHERE label = '0'"), IsEmpty());
  const std::filesystem::directory_iterator files(folder_.file("spool"));
  EXPECT_EQ(files->path().extension(), TL_SPOOL_SUFFIX);
}

// The reference runs under the recorder, on its clock. Each marker lies between two true times.
TEST_F(Listen, LinesUpClocksThatAreHoursApartAndAdriftThroughAJitteryRelay) {
  listen({"--", device({}).front(), "truth", "truth", "truth", step("await", "end")});
  Relay first(address_, {5ms, 4ms});
  Relay second(address_, {12ms, 3ms});
  const Words steps{step("truth-until", "enough"), "flush"};
  ChildProcess ahead(device(steps), to(first.address(), {"CLOCK_HOURS=7", "CLOCK_PPM=100"}));
  ChildProcess behind(device(steps), to(second.address(), {"CLOCK_HOURS=-3", "CLOCK_PPM=-100"}));
  // A loaded machine adds its own jitter, so this takes as many probes as it needs.
  std::this_thread::sleep_for(7s);
  const std::string worst_error =
      "WITH truths AS (SELECT track_id, text, lag(time_ns) OVER (PARTITION BY track_id ORDER BY "
      "time_ns, id) AS marked_ns FROM messages), offsets AS (SELECT track_id, marked_ns - "
      "CAST(text AS INTEGER) AS offset_ns FROM truths WHERE text != 'moment' AND "
      "substr(text, instr(text, ' ') + 1) - CAST(text AS INTEGER) < 50000), "
      "reference AS (SELECT offset_ns FROM offsets WHERE track_id IN (SELECT t.id FROM tracks t "
      "JOIN "
      "processes p ON p.id = t.process_id WHERE p.pid NOT LIKE '%@%') LIMIT 1) "
      "SELECT max(abs(offsets.offset_ns - reference.offset_ns)) FROM offsets, reference "
      "HAVING count(DISTINCT track_id) = 3";
  std::int64_t error_ns = -1;
  EXPECT_TRUE(eventually([&] {
    std::this_thread::sleep_for(200ms);
    error_ns = number(worst_error);
    return error_ns >= 0 && error_ns <= 1'000'000;
  })) << error_ns;
  RecordProperty("worst_error_ns", std::to_string(error_ns));
  EXPECT_EQ(number("SELECT count(*) FROM clocks WHERE anchor_id = 0"), 2);
}

TEST_F(Listen, RotatesByTimeIntoPartsThatAreWholeAndAddUp) {
  folder_.write("out.0007.tickline", "earlier");
  listen({"--rotate-every", "1s"});
  ChildProcess program(device({"enter=main", "groups", step("work-until", "end"), "await-audit",
                               "count", "leave", "flush"}),
                       to(address_));
  ASSERT_TRUE(
      eventually([&] { return std::filesystem::exists(folder_.file("out.0009.tickline")); }));
  signal_device("end");
  EXPECT_TRUE(eventually([&] {
    return run_tickline({"groups", capture_, "--enable", "Audit"}).status == 0;
  }));
  const std::string count = program.wait().out;
  EXPECT_THAT(stop().err, HasSubstr("earlier parts: " + folder_.file("out.0008.tickline")));

  EXPECT_EQ(read_file(folder_.file("out.0007.tickline")), "earlier");
  std::set<std::string> labels;
  for (const std::string& name : folder_.names()) {
    if (!name.ends_with(".tickline") || name == "out.0007.tickline") continue;
    EXPECT_EQ(info_of(folder_.file(name))["complete"], true);
    for (const json& row : rows_of(folder_.file(name),
                                   "SELECT label FROM zones WHERE depth = 1 AND label != '' UNION "
                                   "SELECT label FROM unfinished_zones WHERE label != ''")) {
      labels.insert(row["label"].get<std::string>());
    }
  }
  EXPECT_EQ("count " + std::to_string(labels.size()) + "\n", count);
}

TEST_F(Listen, RotatesALocalRecordingBySize) {
  ChildProcess recorder({binary_path("bin/tickline"), "record", "-o", capture_, "--rotate-size",
                         "1MiB", "--lossless", "--", device({}).front(), "work=400000",
                         step("work-until", "end")});
  const std::string first = folder_.file("out.0001.tickline");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(first); }));
  signal_device("end");
  EXPECT_EQ(recorder.wait().status, 0);
  EXPECT_GT(info_of(first)["zones"], 1000);
  EXPECT_EQ(info_of(capture_)["complete"], true);
}

}  // namespace
}  // namespace tickline::test
