// `tickline record --listen` with real programs and sockets.

#include <deque>
#include <filesystem>

#include "record/remote/stream_packets.hpp"
#include "remote/listening.hpp"

namespace tickline::test {
namespace {

using record::PacketBuilder;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string hello(std::uint64_t run, std::uint64_t version = kTlStreamVersion) {
  PacketBuilder packet(kTlPacketHello);
  packet.number(version).text("").number(run).number(0).number(1).number(0);
  return TL_STREAM_MAGIC + packet.text("fake").text("host").text("").finish();
}

TEST_F(Listen, TakesManyProgramsIntoOneCaptureUnderTheirServices) {
  listen();
  std::deque<ChildProcess> programs;
  for (int index = 0; index < 8; ++index) {
    programs.emplace_back(device({"work=500", "threads=500", "everything", "flush"}),
                          to(address_, {index == 0 ? "TICKLINE_SERVICE=shop" : "X=1"}));
  }
  for (ChildProcess& program : programs) EXPECT_EQ(program.wait().err, "");
  EXPECT_THAT(stop().err, HasSubstr(" transaction steps, 24,008 zones"));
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

TEST_F(Listen, AnAddressWithoutAPortIsTheViewers) {
  listen({"--view", "--no-open", "--listen", "127.0.0.2"});
  run(device({"work=5", "flush"}), to(address_));
  EXPECT_THAT(stop().err, HasSubstr("the viewer is at http://127.0.0.2:"));
  EXPECT_EQ(zones("inner"), 5);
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
  EXPECT_THAT(complaint({"--listen", "192.0.2.1:0"}), HasSubstr("needs a token"));
  EXPECT_THAT(complaint({"--listen", "127.0.0.1:65536"}), HasSubstr("HOST:PORT"));
  EXPECT_THAT(complaint({"--listen", "0", "--lossless"}), HasSubstr("needs a COMMAND"));
  EXPECT_THAT(complaint({"--listen", "0", "--rotate-size", "5"}), HasSubstr("1MiB"));
  EXPECT_THAT(complaint({"--listen", "0", "--token-file", folder_.write("empty", "\n")}),
              HasSubstr("no token"));
  EXPECT_THAT(complaint({"--listen", "0", "--listen", "1"}), HasSubstr("one address"));
  EXPECT_THAT(complaint({"--listen", "0", "--token", "secret"}), HasSubstr("--token-file"));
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

TEST_F(Listen, BeyondLoopbackItNeedsTheToken) {
  const std::string network = "ip link set lo up && ip address add 192.0.2.1/32 dev lo";
  if (run({"sh", "-c", "unshare -rn sh -c \"$0\"", network}).status != 0)
    GTEST_SKIP() << "this machine gives no network namespace";
  const auto record = [&](const std::string& address, const std::string& token) {
    return run({"unshare",
                "-rn",
                "sh",
                "-c",
                network + " && exec \"$@\"",
                "sh",
                binary_path("bin/tickline"),
                "record",
                "--force",
                "-o",
                capture_,
                "--listen",
                address,
                "--",
                "env",
                "TICKLINE_RECORDER=",
                "TICKLINE_CONNECT=192.0.2.1:7420",
                device({}).front(),
                "work=3",
                "flush"},
               {.environment = {"TICKLINE_TOKEN=" + token}});
  };
  for (const char* address : {"192.0.2.1:7420", ":7420", "0.0.0.0:7420", "[::]:7420"})
    EXPECT_THAT(record(address, "").err, HasSubstr("needs a token"));
  EXPECT_EQ(record(":7420", "secret").status, 0);
  EXPECT_EQ(zones("inner"), 3);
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

TEST_F(Listen, AProgramThatExecsGoesOnAsAnotherProcess) {
  listen();
  run(device({"work=2", "flush", "exec", "work=3", "flush"}), to(address_));
  stop();
  EXPECT_THAT(
      column("SELECT count(*) FROM zones WHERE name = 'inner' GROUP BY track_id ORDER BY 1"),
      ElementsAre("2", "3"));
  EXPECT_EQ(number("SELECT count(DISTINCT pid) FROM processes"), 1);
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

TEST_F(Listen, AProgramWithNothingToSendFindsANewRecorderThatSwitchesItOn) {
  listen();
  ChildProcess program(device({"groups", "flush", "say=ready", "await-audit", "groups", "flush"}),
                       to(address_));
  program.wait_for_output("ready");
  stop();
  listen({"--enable", "Audit"}, address_);
  ASSERT_TRUE(eventually([&] { return zones("audit") == 1; }));
}

TEST_F(Listen, WhatARecorderDoesNotTakeAtTheExitGoesToTheSpool) {
  listen();
  signal_recorder(SIGSTOP);
  const std::string spool = folder_.file("spool");
  EXPECT_EQ(run(device({"work=3000"}), to(address_, {"TICKLINE_SPOOL=" + spool})).err, "");
  const json info = info_of(spool);
  EXPECT_EQ(info["zones"], 6000);
  EXPECT_THAT(info["warnings"], IsEmpty());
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

}  // namespace
}  // namespace tickline::test
