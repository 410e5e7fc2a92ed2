// Commands that are stopped while they write.

#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "store/writer.hpp"
#include "support/child_process.hpp"
#include "support/paths.hpp"
#include "survival/held_input.hpp"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Words = std::vector<std::string>;

constexpr const char* kTrace = R"([{"ph":"X","ts":1,"dur":2,"name":"work"}])";

// As on NFS or FAT.
void refuse_unnamed_files() {
  std::array<sock_filter, 6> steps{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_TMPFILE & ~O_DIRECTORY, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EOPNOTSUPP),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog filter{steps.size(), steps.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) {
    _exit(126);
  }
}

// Of the files that the process has open in the folder, named or not; -1 if there are none.
std::int64_t largest_open_file_bytes(pid_t pid, const TempFolder& folder) {
  std::int64_t largest_bytes = -1;
  std::error_code gone;
  for (fs::directory_iterator entry("/proc/" + std::to_string(pid) + "/fd", gone), end;
       entry != end; entry.increment(gone)) {
    if (fs::read_symlink(*entry, gone).parent_path() != fs::canonical(folder.path())) continue;
    largest_bytes = std::max(largest_bytes, static_cast<std::int64_t>(entry->file_size(gone)));
  }
  return largest_bytes;
}

// The parameter is whether the system has files without names.
class Interruptions : public testing::TestWithParam<bool> {
 protected:
  static std::vector<int> signals() {
    if (GetParam()) return {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGKILL};
    return {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  }

  RunOptions options(const std::function<void()>& prepare = [] {}) const {
    return {.environment = {"TMPDIR=" + scratch_.path()}, .before_exec = [prepare] {
              if (!GetParam()) refuse_unnamed_files();
              prepare();
            }};
  }

  ChildProcess start(Words words) const {
    words.insert(words.begin(), binary_path("bin/tickline"));
    return ChildProcess(words, options());
  }

  void expect_nothing_new() const {
    EXPECT_THAT(outputs_.names(), ElementsAre("out"));
    EXPECT_EQ(read_file(out_), "old");
    EXPECT_THAT(scratch_.names(), IsEmpty());
  }

  void stop(ChildProcess& command, int signal) const {
    kill(command.pid(), signal);
    const RunResult result = command.wait();
    EXPECT_EQ(result.status, 128 + signal) << result.err;
    EXPECT_EQ(result.out, "");
  }

  // It takes seconds to export.
  std::string large_capture() const {
    std::string path = inputs_.file("large.tickline");
    const auto writer = store::Writer::create(path, {store::WriteMode::kScratch});
    const TrackId track = writer->add_track({.process = writer->add_process({})});
    const SiteId site = writer->add_site({.name = std::string(1000, 'x')});
    for (Nanos time_ns = 0; time_ns < 1'000'000; ++time_ns) {
      writer->add_zone_events(track,
                              std::array{ZoneEvent::begin(time_ns, site), ZoneEvent::end(time_ns)});
    }
    writer->finish();
    return path;
  }

  const TempFolder inputs_;
  const TempFolder outputs_;
  const TempFolder scratch_;
  const std::string out_ = outputs_.write("out", "old");
};

TEST_P(Interruptions, AnImportSparesTheOldCapture) {
  for (const int signal : signals()) {
    HeldInput input;
    ChildProcess import = start({"import", input.path(), "-o", out_, "--force"});
    input.begin();
    EXPECT_GE(largest_open_file_bytes(import.pid(), outputs_), 0);
    EXPECT_EQ(outputs_.names().size(), GetParam() ? 1U : 2U);
    stop(import, signal);
    expect_nothing_new();
  }
}

TEST_P(Interruptions, AnExportSparesTheOldFile) {
  const std::string capture = large_capture();
  for (const char* format : {"chrome", "otlp", "csv", "sqlite"}) {
    for (const int signal : signals()) {
      SCOPED_TRACE(format);
      ChildProcess command = start({"export", capture, "--format", format, "-o", out_, "--force"});
      ASSERT_TRUE(eventually([&] { return largest_open_file_bytes(command.pid(), outputs_) > 0; }));
      stop(command, signal);
      expect_nothing_new();
    }
  }
}

TEST_P(Interruptions, ReadingTracesLeavesNoTemporaryCapture) {
  const std::string trace = inputs_.write("trace.json", kTrace);
  for (const Words& start_of_command :
       std::vector<Words>{{"stats"},
                          {"view", "--no-open", "--port", "0"},
                          {"transactions", trace},
                          {"diff", trace},
                          {"histogram", "--zone", "work", trace, trace},
                          {"train", "-o", out_, "--force"}}) {
    for (const int signal : signals()) {
      if (start_of_command[0] == "view" && signal == SIGPIPE) continue;  // A server ignores it.
      SCOPED_TRACE(start_of_command[0]);
      HeldInput input;
      Words words = start_of_command;
      words.push_back(input.path());
      ChildProcess command = start(words);
      input.begin();
      EXPECT_GE(largest_open_file_bytes(command.pid(), scratch_), 0);
      stop(command, signal);
      expect_nothing_new();
    }
  }
}

TEST_P(Interruptions, ACheckLeavesWholeXmlThatSaysSo) {
  const std::string budgets = inputs_.write("budgets.toml", "[[zone]]\nname='work'\nmax='1s'");
  for (const int signal : signals()) {
    outputs_.write("out", "<testsuites/>");
    HeldInput input;
    ChildProcess check =
        start({"check", input.path(), "--budgets", budgets, "--junit", out_, "--force"});
    input.begin();
    stop(check, signal);
    EXPECT_THAT(read_file(out_), HasSubstr("did not finish"));
    EXPECT_THAT(read_file(out_), testing::EndsWith("</testsuites>\n"));
    EXPECT_THAT(outputs_.names(), ElementsAre("out"));
  }
}

TEST_P(Interruptions, AWriteThatFailsSparesTheOldFile) {
  const std::string trace = inputs_.write("trace.json", kTrace);
  const std::string capture = inputs_.file("capture");
  const std::string budgets = inputs_.write("budgets.toml", "[[zone]]\nname='work'\nmax='1s'");
  ASSERT_EQ(run_tickline({"import", trace, "-o", capture}).status, 0);
  const auto limit_files = [] {
    const rlimit limit{150, 150};
    setrlimit(RLIMIT_FSIZE, &limit);
  };
  for (const Words& words :
       std::vector<Words>{{"import", trace, "-o", out_, "--force"},
                          {"stats", trace},
                          {"export", capture, "--format", "sqlite", "-o", out_, "--force"},
                          {"check", capture, "--budgets", budgets, "--junit", out_, "--force"},
                          {"record", "-o", out_, "--force", "true"}}) {
    const RunResult result = run_tickline(words, options(limit_files));
    EXPECT_EQ(result.status, 2) << words[0];
    EXPECT_THAT(result.err, HasSubstr(words[0] == "stats" ? scratch_.path() : out_));
    EXPECT_THAT(result.err, HasSubstr("cannot write: File too large"));
    expect_nothing_new();
  }
}

TEST_P(Interruptions, AClosedPipeOrAFullDeviceEndsTheCommand) {
  const std::string trace = inputs_.write("trace.json", kTrace);
  const auto close_the_pipe = [] {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0 || close(ends[0]) != 0) _exit(126);
    dup2(ends[1], STDOUT_FILENO);
  };
  const auto fill_the_device = [] { dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO); };
  for (const Words& words : std::vector<Words>{{"stats", trace},
                                               {"histogram", trace, "--zone", "work"},
                                               {"export", trace, "--format", "csv", "-o", "-"}}) {
    EXPECT_EQ(run_tickline(words, options(close_the_pipe)).status, 128 + SIGPIPE) << words[0];
    EXPECT_THAT(run_tickline(words, options(fill_the_device)).err, HasSubstr("No space left"));
    expect_nothing_new();
  }
}

TEST_P(Interruptions, WithoutOneTheOutputIsReplacedAndNothingElseStays) {
  const std::string trace = inputs_.write("trace.json", kTrace);
  for (const Words& words :
       std::vector<Words>{{"record", "-o", out_, "--force", "true"},
                          {"export", trace, "--format", "sqlite", "-o", out_, "--force"},
                          {"import", trace, "-o", out_, "--force"}}) {
    outputs_.write("out", "old");
    outputs_.write("out-wal", "of the old one");
    EXPECT_EQ(run_tickline(words, options()).status, 0) << words[0];
    EXPECT_THAT(outputs_.names(), ElementsAre("out"));
    EXPECT_THAT(scratch_.names(), IsEmpty());
    EXPECT_EQ(run({"sqlite3", out_, "PRAGMA integrity_check"}).out, "ok\n");
    EXPECT_EQ(fs::status(out_).permissions(), fs::status(trace).permissions());
  }
}

INSTANTIATE_TEST_SUITE_P(, Interruptions, testing::Bool(), [](const auto& run) {
  return run.param ? "UnnamedFiles" : "PartialFiles";
});

}  // namespace
}  // namespace tickline::test
