// The clocks of programs that connect, and the probes that line them up.

#include <cmath>
#include <set>

#include "record/remote/stream_packets.hpp"
#include "remote/listening.hpp"

namespace tickline::test {
namespace {

using namespace std::chrono_literals;

int probes_through(const Relay& relay) {
  record::PacketSplitter splitter;
  splitter.add(relay.sent_up());
  int count = 0;
  while (const auto packet = splitter.next()) count += packet->type == kTlPacketProbe ? 1 : 0;
  return count;
}

class RemoteClocks : public Listen {
 protected:
  // The reference runs under the recorder, on its clock.
  void listen_with_reference() { listen({"--", device({}).front(), step("truth-until", "end")}); }

  // Each marker lies between two true times. Negative until all the tracks have one.
  std::int64_t worst_error_ns(int tracks) const {
    return number(
        "WITH truths AS (SELECT track_id, text, lag(time_ns) OVER (PARTITION BY track_id ORDER BY "
        "time_ns, id) AS marked_ns FROM messages), offsets AS (SELECT track_id, marked_ns - "
        "CAST(text AS INTEGER) AS offset_ns FROM truths WHERE text != 'moment' AND "
        "substr(text, instr(text, ' ') + 1) - CAST(text AS INTEGER) < 50000), "
        "reference AS (SELECT offset_ns FROM offsets WHERE track_id IN (SELECT t.id FROM tracks t "
        "JOIN "
        "processes p ON p.id = t.process_id WHERE p.pid NOT LIKE '%@%') LIMIT 1) "
        "SELECT max(abs(offsets.offset_ns - reference.offset_ns)) FROM offsets, reference "
        "HAVING count(DISTINCT track_id) = " +
        std::to_string(tracks));
  }

  // A loaded machine adds its own jitter, so this takes as many probes as it needs.
  void expect_within_a_millisecond(int tracks) const {
    std::int64_t error_ns = -1;
    EXPECT_TRUE(eventually([&] {
      std::this_thread::sleep_for(200ms);
      error_ns = worst_error_ns(tracks);
      return error_ns >= 0 && error_ns <= 1'000'000;
    })) << error_ns;
    RecordProperty("worst_error_ns", std::to_string(error_ns));
  }
};

TEST_F(RemoteClocks, HoursApartAndAdriftTheyLineUpThroughAJitteryRelay) {
  listen_with_reference();
  const Relay first(address_, {5ms, 4ms});
  const Relay second(address_, {12ms, 3ms});
  const Words steps{step("truth-until", "enough"), "flush"};
  const ChildProcess ahead(device(steps), to(first.address(), {"CLOCK_HOURS=7", "CLOCK_PPM=100"}));
  const ChildProcess behind(device(steps),
                            to(second.address(), {"CLOCK_HOURS=-3", "CLOCK_PPM=-100"}));
  std::this_thread::sleep_for(7s);
  expect_within_a_millisecond(3);
  EXPECT_EQ(number("SELECT count(*) FROM clocks WHERE anchor_id = 0"), 2);
  EXPECT_LE(probes_through(first), 100) << "that is the allowance of five minutes";

  std::set<long> hours;
  const json info = info_of(capture_);
  for (const json& clock : info["clocks"])
    hours.insert(std::lround(clock["offset_ns"].get<double>() / 3.6e12));
  EXPECT_THAT(hours, testing::ElementsAre(-7, 0, 3));
  EXPECT_THAT(run_tickline({"info", capture_}).out,
              testing::ContainsRegex("ppm +[0-9.]+ [mu]s +device " + std::to_string(ahead.pid())));
}

TEST_F(RemoteClocks, ASuspendStartsANewFit) {
  listen_with_reference();
  const ChildProcess program(
      device({step("truth-until", "asleep"), "flush", "suspend", step("truth-until", "enough")}),
      to(address_, {"CLOCK_HOURS=2"}));
  expect_within_a_millisecond(2);
  signal_device("asleep");
  expect_within_a_millisecond(3);
  EXPECT_EQ(number("SELECT count(*) FROM clocks WHERE anchor_id = 0"), 2);
}

TEST_F(RemoteClocks, AProgramThatSendsNothingProbesNothing) {
  listen();
  const Relay relay(address_, {});
  const ChildProcess program(
      device({"work=1", "flush", "say=sent", step("await", "go"), step("work-until", "end")}),
      to(relay.address()));
  program.wait_for_output("sent");
  // Longer than the pause after its last burst.
  std::size_t bytes = 0;
  EXPECT_TRUE(eventually([&] {
    bytes = relay.sent_up().size();
    std::this_thread::sleep_for(1s);
    return relay.sent_up().size() == bytes;
  }));
  const int probes = probes_through(relay);
  EXPECT_THAT(probes, testing::AllOf(testing::Ge(1), testing::Le(32)))
      << "a burst for each time that it has sent";
  signal_device("go");
  EXPECT_TRUE(eventually([&] { return probes_through(relay) > probes; }));
}

TEST_F(RemoteClocks, AnIdleRadioIsLeftToSleep) {
  listen();
  Relay relay(address_, {});
  ChildProcess program(
      device({"flush", "radio=0", "sleep=600", "say=idle", step("await", "go"), "work=5",
              "sleep=800", "say=waited", step("await", "wake"), "radio=1", step("await", "end")}),
      to(relay.address()));
  program.wait_for_output("idle");
  const std::size_t bytes = relay.sent_up().size();
  signal_device("go");
  program.wait_for_output("waited");
  EXPECT_EQ(relay.sent_up().size(), bytes);
  signal_device("wake");
  EXPECT_TRUE(eventually([&] { return zones("inner") == 5; }));
}

}  // namespace
}  // namespace tickline::test
