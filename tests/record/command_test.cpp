// `tickline record` as a user runs it, and its faults.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "model/file.hpp"
#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Words = std::vector<std::string>;

class RecordCommand : public testing::Test {
 protected:
  Words record(const Words& words) const {
    Words command{binary_path("bin/tickline"), "record", "-o", capture_};
    command.insert(command.end(), words.begin(), words.end());
    return command;
  }

  json info() const {
    const RunResult result = run_tickline({"info", capture_, "--json"});
    return result.status == 0 ? json::parse(result.out) : json{{"error", result.err}};
  }

  const TempFolder folder_;
  const std::string capture_ = folder_.file("out.tickline");
  const std::string faults_ = binary_path("test_programs/faults");
};

TEST_F(RecordCommand, PassesOnStreamsAndStatusAndSaysThatNothingWasInstrumented) {
  const RunResult result = run(record({"sh", "-c", "cat; echo oops >&2; exit 7"}), {.input = "in"});
  EXPECT_EQ(result.status, 7);
  EXPECT_EQ(result.out, "in");
  EXPECT_THAT(result.err, testing::StartsWith("oops\ntickline: nothing was instrumented"));
  EXPECT_THAT(result.err, HasSubstr("TL_ZONE"));
}

TEST_F(RecordCommand, AProgramThatCannotStartSparesTheOldCapture) {
  folder_.write("out.tickline", "old");
  const std::string script = folder_.write("script", "#!/no/such/shell\n");
  chmod(script.c_str(), 0700);
  EXPECT_EQ(run(record({"--force", script})).status, 2);
  EXPECT_EQ(read_file(capture_), "old");
  EXPECT_EQ(run(record({"--force", "true"})).status, 0);
  EXPECT_THAT(folder_.names(), ElementsAre("out.tickline", "script"));
}

TEST_F(RecordCommand, TheProgramInheritsSignalStateAndNoDescriptors) {
  const RunOptions options{.before_exec = [] {
    std::signal(SIGUSR1, SIG_IGN);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTERM);
    sigprocmask(SIG_BLOCK, &blocked, nullptr);
  }};
  // Only the first 32 signals: libc keeps the next for itself, and sets it when a thread starts.
  const Words signals{"sed", "-En", "s/^(Sig[BI]..:).*(.{8})$/\\1\\2/p", "/proc/self/status"};
  for (const Words& probe : {signals, Words{"ls", "/proc/self/fd"}}) {
    unlink(capture_.c_str());
    EXPECT_EQ(run(record(probe), options).out, run(probe, options).out);
  }
}

TEST_F(RecordCommand, ACommandThatCannotRunLeavesNoFile) {
  const TempFolder scripts;
  const std::string script = scripts.write("script", "#!/no/such/interpreter\n");
  const auto expect_error = [&](const Words& words, const std::string& cause) {
    const RunResult result = run(record(words));
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_THAT(folder_.names(), IsEmpty());
  };
  expect_error({"tickline-no-such-command"}, "tickline-no-such-command: command not found");
  expect_error({script}, "Permission denied");
  expect_error({"--buffer", "1KiB", "true"}, "256KiB");
  chmod(script.c_str(), 0700);
  expect_error({script}, "interpreter is missing");
}

TEST_F(RecordCommand, NeverReplacesACaptureUnasked) {
  folder_.write("out.tickline", "precious");
  const RunResult refused = run(record({"echo", "ran"}));
  EXPECT_EQ(refused.status, 2);
  EXPECT_EQ(refused.out + read_file(capture_), "precious");
  EXPECT_EQ(run(record({"--force", "true"})).status, 0);
  for (int round = 0; round < 2; ++round)
    run_tickline({"record", "true"}, {.folder = folder_.path()});
  EXPECT_THAT(folder_.names(), ElementsAre("out.tickline", "true-2.tickline", "true.tickline"));
}

TEST_F(RecordCommand, ACrashLeavesACompleteCapture) {
  const RunResult result = run(record({faults_, "crashes"}));
  EXPECT_EQ(result.status, 128 + SIGSEGV);
  EXPECT_THAT(result.err, HasSubstr("signal 11"));
  EXPECT_THAT(result.err, HasSubstr("1,001 zones"));
  EXPECT_EQ(info()["complete"], true);
  EXPECT_EQ(info()["unfinished_zones"], 1);
}

TEST_F(RecordCommand, SignalsReachTheProgramAndFinishTheFile) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    ChildProcess recorder(record({"--force", faults_, "waits"}));
    recorder.wait_for_output("ready");
    kill(recorder.pid(), signal);
    EXPECT_EQ(recorder.wait().status, 128 + signal);
    EXPECT_EQ(info()["complete"], true);
    EXPECT_EQ(info()["zones"], 1001);
  }
}

TEST_F(RecordCommand, ASecondTerminationDoesNotWaitForTheProgram) {
  ChildProcess recorder(record({faults_, "ignores_termination"}));
  recorder.wait_for_output("ready");
  kill(recorder.pid(), SIGTERM);
  recorder.wait_for_output("asked");
  kill(recorder.pid(), SIGTERM);
  EXPECT_THAT(recorder.wait().err, HasSubstr("left_running"));
  EXPECT_EQ(info()["zones"], 1001);
}

TEST_F(RecordCommand, OnATerminalItShowsProgressAndCtrlCArrivesOnce) {
  const FileDescriptor terminal(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  ASSERT_TRUE(terminal && grantpt(terminal.get()) == 0 && unlockpt(terminal.get()) == 0);
  const winsize size{.ws_row = 24, .ws_col = 80};
  ASSERT_EQ(ioctl(terminal.get(), TIOCSWINSZ, &size), 0);
  Words command{"sh", "-c", "exec setsid --ctty --wait \"$@\" <$0 2>$0", ptsname(terminal.get())};
  for (const std::string& word : record({faults_, "counts_interrupts"})) command.push_back(word);
  ChildProcess recorder(command, {.environment = {"TERM=xterm"}});
  recorder.wait_for_output("ready");
  std::string screen;
  EXPECT_TRUE(eventually([&] {
    for (char byte = 0; read(terminal.get(), &byte, 1) == 1;) screen += byte;
    return screen.find("1 process") != std::string::npos;
  }));
  EXPECT_THAT(screen, HasSubstr("\x1b[1;23r"));  // The program's output scrolls above the line.
  ASSERT_EQ(write(terminal.get(), "\x03", 1), 1);
  EXPECT_EQ(recorder.wait().status, 1);  // The number of interrupts.
  EXPECT_EQ(info()["complete"], true);
}

TEST_F(RecordCommand, AKilledRecorderLeavesACaptureAndAnUnharmedProgram) {
  for (const char* mode : {"--lossless", "--quiet"}) {
    unlink(capture_.c_str());
    ChildProcess recorder(
        record({"--force", mode, "--buffer", "256KiB", faults_, "outlives_recorder"}));
    recorder.wait_for_output("ready");
    ASSERT_TRUE(eventually([&] { return info()["zones"] == 1001; }));
    kill(recorder.pid(), SIGKILL);
    EXPECT_THAT(recorder.wait_for_output("survived"), HasSubstr("switched off"));
    EXPECT_EQ(info()["complete"], false);
    EXPECT_EQ(info()["zones"], 1001);
  }
}

TEST_F(RecordCommand, AFullDiskStopsTheRecordingButNotTheProgram) {
  const RunResult result = run(record({faults_, "runs_until_switched_off"}), {.before_exec = [] {
                                 const rlimit limit{600 << 10, 600 << 10};
                                 setrlimit(RLIMIT_FSIZE, &limit);
                               }});
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(result.out, "ran on\n");
  EXPECT_THAT(result.err, HasSubstr("tickline: " + capture_ + ": "));
  EXPECT_THAT(result.err, HasSubstr("the program runs on"));
  EXPECT_EQ(info()["complete"], false);
  EXPECT_GT(info()["zones"], 0);
}

// The program stops the recorder, so it would never end if it waited.
TEST_F(RecordCommand, OverflowDropsAndCountsButMisplacesNothing) {
  const RunResult result = run(record({"--buffer", "256KiB", faults_, "overflows"}));
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("--lossless"));
  json counts = info();
  EXPECT_GT(counts["dropped_events"], 1'000'000);
  EXPECT_GT(counts["zones"], 1000);
  // An unfinished zone has only its begin, and the zone that began in the gap only its end.
  const std::int64_t kept =
      2 * counts["zones"].get<std::int64_t>() + counts["unfinished_zones"].get<std::int64_t>();
  EXPECT_THAT(8 * 200'000 - kept - counts["dropped_events"].get<std::int64_t>(),
              testing::AnyOf(0, 1));

  json tree = json::parse(run_tickline({"tree", capture_, "--json", "--min", "0%"}).out);
  ASSERT_GE(tree["nodes"].size(), 3U);
  for (const json& node : tree["nodes"]) {
    EXPECT_THAT(node["name"], testing::AnyOf(node["depth"].dump() + " %d", "(unknown)"));
  }
}

TEST_F(RecordCommand, TheRecorderKeepsABurstFreeOfPageFaults) {
  const RunResult result = run(record({faults_, "prefaulted_burst"}));
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(info()["zones"], 301'000);
}

}  // namespace
}  // namespace tickline::test
