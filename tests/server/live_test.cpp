#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "server/client.hpp"
#include "store/writer.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

nlohmann::json api(int port, const std::string& route) {
  return nlohmann::json::parse(get(port, "/api/v1/" + route).body);
}

class Live : public testing::Test {
 protected:
  // The recorded shell runs the game, prints "played", and then waits for end_the_program().
  std::vector<std::string> record_command() const {
    return {
        binary_path("bin/tickline"),
        "record",
        "--view",
        "--no-open",
        "-o",
        capture,
        "--",
        "sh",
        "-c",
        R"("$0" --frames 3 >/dev/null; echo played; until [ -e "$1" ]; do sleep 0.05; done; exit 7)",
        binary_path("bin/game"),
        folder.file("end")};
  }
  void end_the_program() const { folder.write("end", ""); }

  // Sends the recorder's stderr to a file, such as a terminal.
  static RunOptions stderr_to(const std::string& path) {
    return {.environment = {"TERM=dumb"}, .before_exec = [path] {
              dup2(open(path.c_str(), O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC, 0600),
                   STDERR_FILENO);
            }};
  }

  TempFolder folder;
  std::string capture = folder.file("live.tickline");
  std::string log = folder.file("log");
};

TEST_F(Live, FollowsAGrowingCaptureAndLetsItFinish) {
  const auto writer = store::Writer::create(capture, {store::WriteMode::kLive});
  const TrackId track = writer->add_track({.process = writer->add_process({"1", "game"})});
  const SiteId site = writer->add_site({"step"});
  const View view(capture);
  for (int zones = 1; zones <= 3; ++zones) {
    const nlohmann::json before = api(view.port, "status");
    EXPECT_EQ(before["live"], true);
    EXPECT_EQ(api(view.port, "status"), before);
    writer->add_zone_events(
        track, std::vector{ZoneEvent::begin(10 * zones, site), ZoneEvent::end(10 * zones + 5)});
    writer->commit();
    EXPECT_GT(api(view.port, "status")["generation"], before["generation"]);
    EXPECT_EQ(api(view.port, "info")["zones"], zones);
  }
  writer->finish();
  EXPECT_THAT(folder.names(), ElementsAre("live.tickline"));
  EXPECT_EQ(api(view.port, "status")["live"], false);
  EXPECT_EQ(api(view.port, "info")["complete"], true);
}

TEST_F(Live, RecordServesWhileTheProgramRuns) {
  ChildProcess recorder(record_command(), stderr_to(log));
  recorder.wait_for_output("played");
  const int port = port_in(read_file(log));
  EXPECT_TRUE(eventually([&] { return api(port, "info")["zones"] > 0; }));
  EXPECT_EQ(api(port, "status")["live"], true);

  end_the_program();
  const RunResult result = recorder.wait();
  EXPECT_EQ(result.status, 7);
  EXPECT_EQ(result.out, "played\n");
  EXPECT_THAT(read_file(log), testing::Not(HasSubstr("left running")));
  EXPECT_THAT(folder.names(), ElementsAre("end", "live.tickline", "log"));
  EXPECT_TRUE(eventually([&] { return !Connection(port).is_open(); }));
}

TEST_F(Live, APostFromTheViewerSwitchesAGroupAndNothingElseDoes) {
  const ChildProcess recorder({binary_path("bin/tickline"), "record", "--view", "--no-open", "-o",
                               capture, "--", binary_path("bin/game"), "--frames", "1000000"},
                              stderr_to(log));
  ASSERT_TRUE(eventually([&] {
    return std::filesystem::exists(log) && read_file(log).find("/\n") != std::string::npos;
  }));
  const int port = port_in(read_file(log));
  const auto is = [&](const std::string& group, const std::string& condition) {
    return api(port,
               "sql?query=SELECT+1+FROM+stat_groups+WHERE+name='" + group + "'+AND+" + condition)
               .dump()
               .find(":1") != std::string::npos;
  };
  ASSERT_TRUE(eventually([&] { return is("Physics", "is_enabled") && is("Bodies", "1"); }));

  const std::string disable = "/api/v1/groups?disable=Physics";
  EXPECT_EQ(get(port, disable).status, 400);
  EXPECT_EQ(post(port, disable, {"Origin: http://localhost:1"}).status, 403);
  EXPECT_EQ(post(port, disable, {"Origin: null"}).status, 403);
  EXPECT_EQ(post(port, disable, {"Sec-Fetch-Site: cross-site"}).status, 403);
  const Response unknown = post(port, "/api/v1/groups?enable=Nonesuch");
  EXPECT_EQ(unknown.status, 400);
  EXPECT_THAT(unknown.body, HasSubstr("Nonesuch"));

  EXPECT_EQ(post(port, "/api/v1/groups?enable=Bodies", {"Origin: http://localhost"}).body,
            "{\"switched\":1}\n");
  EXPECT_TRUE(eventually([&] { return is("Bodies", "is_enabled"); }));
  EXPECT_TRUE(is("Physics", "NOT+was_ever_off"));
  EXPECT_EQ(post(port, disable + "&reset=Bodies").status, 200);
  EXPECT_TRUE(eventually(
      [&] { return is("Bodies", "NOT+is_enabled") && is("Physics", "NOT+is_enabled"); }));
}

TEST_F(Live, RecordComparesWithABaselineButNeverReplacesIt) {
  const std::string baseline = source_path("tests/formats/data/cmake.json.gz");
  std::vector<std::string> command = record_command();
  command.insert(command.begin() + 2, {"--baseline", baseline});
  ChildProcess recorder(command, stderr_to(log));
  recorder.wait_for_output("played");
  const int port = port_in(read_file(log));
  EXPECT_EQ(api(port, "status")["baseline"], "cmake.json.gz");
  EXPECT_EQ(api(port, "diff?limit=1")["current"]["warnings"][0]["code"], "incomplete");
  end_the_program();
  EXPECT_EQ(recorder.wait().status, 7);

  const std::string before = read_file(capture);
  const RunResult same = run_tickline(
      {"record", "--view", "--no-open", "--baseline", capture, "-o", capture, "--force", "true"});
  EXPECT_THAT(same.err, HasSubstr("is the baseline"));
  EXPECT_EQ(read_file(capture), before);
}

TEST_F(Live, AKilledRecorderTakesItsServerAlongAndLeavesACaptureThatIsNotLive) {
  ChildProcess recorder(record_command(), stderr_to(log));
  recorder.wait_for_output("played");
  kill(recorder.pid(), SIGKILL);
  const int port = port_in(read_file(log));
  EXPECT_TRUE(eventually([&] { return !Connection(port).is_open(); }));

  const View view(capture);
  EXPECT_TRUE(std::filesystem::exists(capture + "-wal"));
  EXPECT_TRUE(eventually([&] { return api(view.port, "status")["live"] == false; }));
  EXPECT_EQ(api(view.port, "info")["complete"], false);
}

TEST_F(Live, OnATerminalRecordServesOnUntilCtrlC) {
  const FileDescriptor terminal(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  ASSERT_EQ(unlockpt(terminal.get()), 0);
  end_the_program();
  ChildProcess recorder(record_command(), stderr_to(ptsname(terminal.get())));
  std::string screen;
  ASSERT_TRUE(eventually([&] {
    for (char letter = 0; read(terminal.get(), &letter, 1) == 1;) screen += letter;
    return screen.find("Ctrl-C stops") != std::string::npos;
  }));
  EXPECT_EQ(api(port_in(screen), "info")["complete"], true);
  kill(recorder.pid(), SIGINT);
  EXPECT_EQ(recorder.wait().status, 7);
}

TEST_F(Live, RecordRefusesABusyPortBeforeItRunsAnything) {
  const View other(source_path("tests/formats/data/cmake.json.gz"));
  const RunResult busy = run_tickline(
      {"record", "--view", "--port", std::to_string(other.port), "-o", capture, "echo", "ran"});
  EXPECT_EQ(busy.status, 2);
  EXPECT_EQ(busy.out, "");
  EXPECT_THAT(busy.err, HasSubstr("Address already in use"));
  EXPECT_THAT(run_tickline({"record", "--port", "0", "-o", capture, "true"}).err,
              HasSubstr("--port needs --view"));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

}  // namespace
}  // namespace tickline::test
