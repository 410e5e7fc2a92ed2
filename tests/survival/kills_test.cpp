// SIGKILL at random moments. TICKLINE_TEST_KILLS sets how many, and TICKLINE_TEST_SEED which.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <map>

#include "support/child_process.hpp"
#include "support/paths.hpp"
#include "support/property.hpp"
#include "survival/programs/tally.hpp"
#include "survival/soundness.hpp"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

enum Mode { kPlain, kLossless, kKeep, kRotation, kSpool, kTcp };
enum Target { kProgram, kRecorder, kBoth };
// A moment is a random time after one of these. By the clock alone, few would hit the short phases.
enum Phase { kStart, kFileAppears, kProgramRuns, kFileChanges, kProgramEnds };

constexpr std::array kModes{"plain", "lossless", "keep", "rotation", "spool", "tcp"};
constexpr std::array kTargets{"the program", "the recorder", "both"};
constexpr std::array kPhases{"the start", "the file's appearing", "the program's start",
                             "a change of the file", "the program's end"};
constexpr std::array kLongestDelaysUs{30'000, 10'000, 1'300'000, 5'000, 50'000};
constexpr std::array kWorkloads{"game", "flood", "server", "brief"};

struct Plan {
  Mode mode;
  Target target;
  Phase phase;
  const char* workload;
  useconds_t delay_us;
};

// Any 18 in a row have each target in each mode.
Plan draw_plan(std::int64_t number, Dice& dice) {
  const auto phase = static_cast<Phase>(dice.between(kStart, kProgramEnds));
  const double share = static_cast<double>(dice.between(0, 1000)) / 1000;
  return {static_cast<Mode>(number % 6), static_cast<Target>((number + number / 6 + 1) % 3), phase,
          kWorkloads.at(dice.between(0, 3)),
          static_cast<useconds_t>(kLongestDelaysUs.at(phase) *
                                  std::pow(share, phase == kProgramRuns ? 1 : 3))};
}

bool has_ended(const ChildProcess& process) {
  siginfo_t info{};
  return waitid(P_PID, process.pid(), &info, WEXITED | WNOWAIT | WNOHANG) != 0 || info.si_pid != 0;
}

std::int64_t change_time_ns(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return 0;
  return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
}

class Trial {
 public:
  explicit Trial(const Plan& plan) : plan_(plan) {}

  // Returns what was left, in words.
  std::string run() {
    if (plan_.mode == kSpool) {
      kill_around_a_spool();
    } else if (plan_.mode == kTcp) {
      kill_around_a_connection();
    } else {
      kill_a_local_recording();
    }
    return examine();
  }

 private:
  Words victim() const {
    return {binary_path("test_programs/victim"), plan_.workload, scratch_.file("tally")};
  }

  Words tickline(const char* command, const Words& words) const {
    Words all{binary_path("bin/tickline"), command, "-o", capture_};
    all.insert(all.end(), words.begin(), words.end());
    return all;
  }

  // It comes early if the process ends first.
  void await_moment(const ChildProcess& process, const std::string& file) {
    const auto await = [&](const auto& condition) {
      while (!condition() && !has_ended(process)) usleep(50);
    };
    if (plan_.phase == kFileAppears) await([&] { return fs::exists(file); });
    if (plan_.phase >= kProgramRuns) await([&] { return tally_->ended > 0; });
    if (plan_.phase == kFileChanges) {
      await([&, before_ns = change_time_ns(file)] {
        return change_time_ns(file) != before_ns || tally_->has_finished;
      });
    }
    if (plan_.phase == kProgramEnds) await([&] { return tally_->has_finished.load(); });
    usleep(plan_.delay_us);
    had_appeared_ = fs::exists(capture_);
  }

  void await_end_of(ChildProcess& recorder) {
    const RunResult result = recorder.wait();
    // After a kill of the program alone, this is its status too.
    was_cut_off_ = plan_.target != kProgram && result.status == 128 + SIGKILL;
    EXPECT_THAT(result.status, testing::AnyOf(0, 128 + SIGKILL)) << result.err;
  }

  void kill_a_local_recording() {
    Words words;
    if (plan_.mode == kLossless) words = {"--lossless", "--buffer", "256KiB"};
    if (plan_.mode == kKeep) words = {"--keep", "1s", "--keep-after", "10ms"};
    if (plan_.mode == kRotation) words = {"--rotate-every", "1s"};
    for (const std::string& word : victim()) words.push_back(word);
    ChildProcess recorder(tickline("record", words));
    await_moment(recorder, capture_);
    if (plan_.target == kProgram) {
      while (tally_->pid == 0 && !has_ended(recorder)) usleep(50);
      if (getpgid(tally_->pid) == recorder.pid()) kill(tally_->pid, SIGKILL);
    } else {
      kill(plan_.target == kBoth ? -recorder.pid() : recorder.pid(), SIGKILL);
    }
    await_end_of(recorder);
    // The file comes before the program, but for a flight recorder's.
    had_appeared_ = had_appeared_ || (plan_.mode != kKeep && tally_->pid != 0);
    if (plan_.target == kRecorder && tally_->pid != 0) {
      EXPECT_TRUE(eventually([&] { return tally_->has_finished.load(); }));
    }
  }

  void kill_around_a_connection() {
    ChildProcess recorder(tickline("record", {"--listen", "127.0.0.1:0"}));
    std::string address = recorder.wait_for_output("\n");
    address.pop_back();
    ChildProcess program(victim(), {.environment = {"TICKLINE_CONNECT=" + address}});
    await_moment(program, capture_);
    if (plan_.target != kProgram) kill(recorder.pid(), SIGKILL);
    if (plan_.target != kRecorder) kill(program.pid(), SIGKILL);
    const int status = program.wait().status;
    EXPECT_TRUE(status == 0 || plan_.target != kRecorder) << status;
    kill(recorder.pid(), SIGINT);
    await_end_of(recorder);
  }

  // Here `import` stands for the recorder.
  void kill_around_a_spool() {
    const std::string spool = scratch_.file("spool");
    ChildProcess program(victim(),
                         {.environment = {"TICKLINE_SPOOL=" + spool, "TICKLINE_SPOOL_LIMIT=256MiB",
                                          "TICKLINE_SPOOL_FILE_SIZE=256KiB"}});
    if (plan_.target != kRecorder) {
      await_moment(program, spool);
      kill(program.pid(), SIGKILL);
    }
    program.wait();
    std::uintmax_t spooled_bytes = 0;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(spool, absent))
      spooled_bytes += entry.file_size();
    was_cut_off_ = spooled_bytes == 0;
    if (was_cut_off_) return;
    ChildProcess import(tickline("import", {spool}));
    if (plan_.target != kProgram) {
      usleep(plan_.delay_us % 100'000);
      kill(import.pid(), SIGKILL);
    }
    await_end_of(import);
    // Nothing is lost: it can be done again.
    if (!fs::exists(capture_)) {
      EXPECT_EQ(test::run(tickline("import", {spool})).status, 0);
    }
    had_appeared_ = true;
  }

  std::string examine() const {
    Words captures;
    for (const std::string& name : output_.names()) {
      EXPECT_THAT(name, testing::MatchesRegex(was_cut_off_ ? "out[.0-9]*tickline(-wal|-shm)?"
                                                           : "out[.0-9]*tickline"));
      if (name.ends_with(".tickline")) captures.push_back(output_.file(name));
    }
    if (captures.empty()) {
      EXPECT_TRUE(was_cut_off_ && !had_appeared_);
      return "no file yet";
    }
    SoundCapture all{.is_complete = fs::exists(capture_)};
    for (const std::string& path : captures) {
      SCOPED_TRACE(path);
      const bool has_log = fs::exists(path + "-wal");
      const std::optional<SoundCapture> alone = has_log ? expect_sound_alone(path) : std::nullopt;
      const std::optional<SoundCapture> found = expect_sound(path);
      if (!found) return "damaged";
      if (alone) {
        EXPECT_LE(alone->zones, found->zones);
        EXPECT_TRUE(!alone->is_complete || (found->is_complete && alone->zones == found->zones));
      }
      EXPECT_LE(found->counted_zones, tally_->begun);
      // Only a spool that stops inside a packet, and a recording's newest part, may be cut off.
      const bool may_be_cut = plan_.mode == kSpool
                                  ? plan_.target != kRecorder
                                  : was_cut_off_ && plan_.mode != kKeep && path == capture_;
      EXPECT_TRUE(found->is_complete || may_be_cut);
      all.is_complete = all.is_complete && found->is_complete;
      all.has_warnings = all.has_warnings || found->has_warnings;
      all.processes += found->processes;
      all.counted_zones += found->counted_zones;
      all.dropped_events += found->dropped_events;
    }
    if (all.is_complete && plan_.mode != kKeep) expect_every_zone(all);
    return all.is_complete ? "complete" : "incomplete";
  }

  void expect_every_zone(const SoundCapture& all) const {
    EXPECT_LE(all.counted_zones, tally_->begun);
    EXPECT_TRUE(plan_.mode != kLossless || all.dropped_events == 0);
    // A program that sends its own events takes the last with it, and then a warning says so.
    if (plan_.mode >= kSpool && (all.has_warnings || all.processes == 0)) return;
    // A zone that is open at a cut is finished in no part. A part of a killed recording may be
    // whole.
    if (plan_.mode == kRotation && was_cut_off_) return;
    const std::int64_t cut_zones = plan_.mode == kRotation ? 2 * all.processes : 0;
    EXPECT_GE(all.counted_zones + all.dropped_events + cut_zones, tally_->ended);
  }

  const Plan plan_;
  const TempFolder scratch_;
  const TempFolder output_;
  const std::string capture_ = output_.file("out.tickline");
  const std::shared_ptr<Tally> tally_ = map_tally(scratch_.file("tally").c_str());
  bool had_appeared_ = false;
  bool was_cut_off_ = false;
};

std::int64_t setting(const char* name, std::int64_t usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoll(text) : usual;
}

TEST(Kills, EveryCaptureOpensAndTellsTheTruth) {
  const std::int64_t count = setting("TICKLINE_TEST_KILLS", 12);
  Dice dice(setting("TICKLINE_TEST_SEED", 1));
  std::map<std::string, int> outcomes;
  for (std::int64_t number = 0; number < count; ++number) {
    const Plan plan = draw_plan(number, dice);
    SCOPED_TRACE(fmt::format("kill {}: {}, {} us after {}; {}, {}", number,
                             kTargets.at(plan.target), plan.delay_us, kPhases.at(plan.phase),
                             plan.workload, kModes.at(plan.mode)));
    ++outcomes[fmt::format("{}, {}", kModes.at(plan.mode), Trial(plan).run())];
  }
  for (const auto& [outcome, times] : outcomes) fmt::print("{:4} {}\n", times, outcome);
}

}  // namespace
}  // namespace tickline::test
