// Each command is held up by its input, so none of this depends on how fast it is.

#include <gmock/gmock.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <list>
#include <nlohmann/json.hpp>

#include "store/reader.hpp"
#include "support/paths.hpp"
#include "survival/held_input.hpp"
#include "table/on_terminal.hpp"

namespace tickline::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

constexpr const char* kTrace = R"([{"ph":"X","ts":1,"dur":2,"name":"work"}])";
constexpr const char* kEndless =
    "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n";
constexpr const char* kErase = "\r\x1b[K";

bool comes(OnTerminal& terminal, const std::string& text) {
  return eventually([&] { return terminal.output().find(text) != std::string::npos; });
}

// What follows the last line of progress.
std::string after_progress(OnTerminal& terminal) {
  const std::string_view end_of_line = " s)\x1b[K";
  const std::string& all = terminal.output();
  return all.substr(all.rfind(end_of_line) + end_of_line.size());
}

Words all_commands() {
  Words names;
  std::istringstream help(run_tickline({"--help"}).out);
  for (std::string line; std::getline(help, line) && line != "Examples:";) {
    if (line.starts_with("  ")) names.push_back(line.substr(2, line.find(' ', 2) - 2));
  }
  return names;
}

TEST(Progress, EveryCommandThatReadsShowsItAfterASecondAndErasesIt) {
  const TempFolder folder;
  const std::string budgets = folder.write("budgets.toml", "[[zone]]\nname='work'\nmax='1s'");
  std::map<std::string, Words> further_words{
      {"import", {"-o", folder.file("imported")}},
      {"export", {"--format", "csv", "-o", folder.file("exported")}},
      {"train", {"-o", folder.file("model")}},
      {"view", {"--no-open", "--port", "0"}},
      {"top", {"--once"}},
      {"histogram", {"--zone", "work"}},
      {"search", {"work"}},
      {"sql", {"SELECT 1"}},
      {"diff", {folder.write("trace.json", kTrace)}},
      {"check", {"--budgets", budgets}}};
  struct Run {
    std::string name;
    HeldInput input;
    std::optional<OnTerminal> terminal;
  };
  std::list<Run> runs;
  for (const std::string& name : all_commands()) {
    if (name == "record") continue;
    Run& run = runs.emplace_back();
    run.name = name;
    Words words{name, run.input.path()};
    words.insert(words.end(), further_words[name].begin(), further_words[name].end());
    run.terminal.emplace(words);
  }
  EXPECT_GE(runs.size(), 20U);
  for (Run& run : runs) {
    SCOPED_TRACE(run.name);
    OnTerminal& terminal = run.terminal.value();
    ASSERT_TRUE(comes(terminal, " s)")) << terminal.output();
    EXPECT_THAT(terminal.output(), HasSubstr("trace.json: "));
    EXPECT_THAT(terminal.output(), Not(HasSubstr("(0 s)")));
    run.input.begin();
    run.input.end();
    ASSERT_TRUE(comes(terminal, "\n"));
    if (run.name != "view") terminal.process().wait();
    EXPECT_THAT(after_progress(terminal), testing::StartsWith(kErase));
  }
}

TEST(Progress, ItGoesOnWhileAReportIsWorkedOut) {
  const TempFolder folder;
  const std::string capture = folder.file("capture");
  ASSERT_EQ(run_tickline({"import", folder.write("trace", kTrace), "-o", capture}).status, 0);
  OnTerminal terminal({"sql", capture, kEndless});
  EXPECT_TRUE(comes(terminal, "capture: reading (")) << terminal.output();
}

TEST(Progress, ARecordingShowsItWhileItFinishes) {
  const TempFolder folder;
  const std::string capture = folder.file("capture");
  OnTerminal terminal({"record", "-o", capture, "sh", "-c", "echo started; read line"});
  ASSERT_TRUE(comes(terminal, "started"));
  const store::Reader in_the_way(capture);  // The recorder waits some seconds for it.
  terminal.type("\n");
  EXPECT_TRUE(comes(terminal, "capture: finishing (")) << terminal.output();
  EXPECT_EQ(terminal.process().wait().status, 0);
  EXPECT_THAT(after_progress(terminal), testing::StartsWith(std::string(kErase) + "tickline: "));
}

// `stats --json` with stderr on a terminal, if one is named.
class HeldStats {
 public:
  HeldStats(const std::string& terminal, const char* kind)
      : process_({binary_path("bin/tickline"), "stats", input_.path(), "--json"},
                 {.environment = {std::string("TERM=") + kind}, .before_exec = [&] {
                    if (terminal.empty()) return;
                    dup2(open(terminal.c_str(), O_WRONLY | O_NOCTTY), STDERR_FILENO);
                  }}) {
    input_.begin();
  }

  RunResult finish() {
    input_.end();
    return process_.wait();
  }

 private:
  HeldInput input_;
  ChildProcess process_;
};

class Terminal {
 public:
  explicit Terminal(tcflag_t modes_off = 0) {
    termios modes{};
    if (unlockpt(master_.get()) != 0 || tcgetattr(master_.get(), &modes) != 0)
      throw_system_error("cannot open a terminal");
    modes.c_lflag &= ~modes_off;
    tcsetattr(master_.get(), TCSANOW, &modes);
  }

  std::string path() const { return ptsname(master_.get()); }
  const std::string& output() {
    for (char byte = 0; read(master_.get(), &byte, 1) == 1;) output_ += byte;
    return output_;
  }

 private:
  FileDescriptor master_{posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)};
  std::string output_;
};

TEST(Progress, OnlyATerminalThatIsFreeGetsItAndNeverTheResult) {
  Terminal dumb;
  Terminal of_a_pager(ICANON);
  Terminal of_a_password(ECHO);
  Terminal usual;
  HeldStats to_a_file("", "xterm");
  HeldStats to_dumb(dumb.path(), "dumb");
  HeldStats to_pager(of_a_pager.path(), "xterm");
  HeldStats to_password(of_a_password.path(), "xterm");
  // It starts last, so the others have had their chance once it has drawn for a while.
  HeldStats to_usual(usual.path(), "xterm");
  ASSERT_TRUE(eventually([&] { return std::ranges::count(usual.output(), '\r') > 3; }));
  for (HeldStats* stats : {&to_a_file, &to_dumb, &to_pager, &to_password, &to_usual}) {
    const RunResult result = stats->finish();
    EXPECT_EQ(nlohmann::json::parse(result.out)["zones"][0]["name"], "work");
    EXPECT_EQ(result.err, "");
  }
  EXPECT_EQ(dumb.output() + of_a_pager.output() + of_a_password.output(), "");
}

}  // namespace
}  // namespace tickline::test
