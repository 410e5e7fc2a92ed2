// The kernel's part of `tickline record`, as a user runs it.

#include <grp.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <filesystem>

#include "kernel/perf_test.hpp"
#include "record/kernel/refusal.hpp"
#include "store/read/activity.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Words = std::vector<std::string>;

template <typename Base>
class WithCapture : public Base {
 protected:
  RunResult record(const Words& words, Words command = {}) const {
    command.insert(command.end(),
                   {binary_path("bin/tickline"), "record", "--force", "-o", capture_});
    command.insert(command.end(), words.begin(), words.end());
    return run(command);
  }

  store::CaptureInfo info() const { return store::Reader(capture_).info(); }

  const TempFolder folder_;
  const std::string capture_ = folder_.file("out.tickline");
};

using KernelCommand = WithCapture<PerfTest>;
using Refusal = WithCapture<testing::Test>;

std::ptrdiff_t count_lines(const std::string& text) {
  return std::count(text.begin(), text.end(), '\n');
}

TEST_F(KernelCommand, SwitchesAreOnAndSilentByDefault) {
  const RunResult result = record({program("scheduled"), "naps"});
  EXPECT_THAT(result.err, testing::StartsWith("tickline: wrote "));
  EXPECT_EQ(count_lines(result.err), 1);
  EXPECT_GE(info().thread_slices, 21);
  EXPECT_EQ(info().stack_samples, 0);
  record({"--no-switches", program("scheduled"), "naps"});
  EXPECT_EQ(info().thread_slices, 0);
}

TEST_F(KernelCommand, AnUninstrumentedProgramIsNotEmptyWithSamples) {
  const RunResult result = record({"--sample", "--no-switches", program("sampled"), "hot"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err,
              testing::ContainsRegex("^tickline: wrote .* samples, .* from 1 process "));
  EXPECT_GT(info().stack_samples, 0);
  EXPECT_EQ(info().thread_slices, 0);
}

TEST_F(KernelCommand, NeedsNoPrivilegeAndLittleLockedMemory) {
  if (record::PerfPolicy::of_this_process().paranoid_level > 2) GTEST_SKIP() << "only root may";
  // The build folder may be closed to others.
  std::filesystem::copy(binary_path("bin/tickline"), folder_.path());
  std::filesystem::copy(program("sampled_with_zones"), folder_.path());
  chmod(folder_.path().c_str(), 0777);
  const RunResult result =
      run({"./tickline", "record", "--sample", "-o", "out.tickline", "./sampled_with_zones",
           "late_zone"},
          {.folder = folder_.path(), .before_exec = [] {
             if (getuid() != 0) return;
             constexpr uid_t kNobody = 65534;
             const rlimit limit{64 << 10, 64 << 10};
             setrlimit(RLIMIT_MEMLOCK, &limit);
             if (setgroups(0, nullptr) != 0 || setgid(kNobody) != 0 || setuid(kNobody) != 0)
               _exit(99);
           }});
  if (result.status == 99) GTEST_SKIP() << "there is no other user to become";
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_GT(info().stack_samples, 0);
  EXPECT_GT(info().thread_slices, 0);
}

// These programs stop the recorder for a while.
TEST_F(KernelCommand, LostSwitchesAreAWarningAndAnUnknownState) {
  EXPECT_THAT(record({program("scheduled"), "overflows"}).err, HasSubstr("switches_lost"));
  store::Reader reader(capture_);
  Nanos known_until_ns = 0;
  store::for_each_thread_slice(reader, TrackId{0}, {}, [&](const ThreadSlice& slice) {
    known_until_ns = std::max(known_until_ns, slice.end_ns);
  });
  EXPECT_GT(known_until_ns, 0);
  // The last zone, which sleeps for 2 ms, lies in the loss.
  EXPECT_LE(known_until_ns, info().duration_ns - 2'000'000);
}

TEST_F(KernelCommand, LostSamplesAreAWarning) {
  const RunResult result = record({"--sample-rate", "10000", program("sampled"), "overflows"});
  if (result.err.find("max_sample_rate") != std::string::npos) GTEST_SKIP() << result.err;
  EXPECT_THAT(result.err, HasSubstr("samples_lost"));
  EXPECT_GT(info().stack_samples, 0);
}

TEST_F(KernelCommand, AProgramThatWasReplacedGetsNoWrongNames) {
  const std::string script =
      "cp $0 $2; kill -STOP $PPID; $2 hot; rm $2; cp $1 $2; kill -CONT $PPID";
  const RunResult result = record({"--sample", "sh", "-c", script, program("sampled"),
                                   program("sampled_by_pointers"), folder_.file("rebuilt")});
  EXPECT_THAT(result.err, HasSubstr("rebuilt is gone, changed or unreadable"));
  EXPECT_EQ(run_tickline({"sql", capture_, "SELECT function FROM symbols WHERE module = 'rebuilt'"})
                .out.find("planted"),
            std::string::npos);
}

TEST_F(Refusal, CostsOneLineAndNoZones) {
  const RunResult result = record({program("scheduled"), "naps"}, {program("without_perf")});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("no context switches were recorded: a seccomp filter"));
  EXPECT_EQ(count_lines(result.err), 2);
  EXPECT_EQ(info().zones, 10);
  EXPECT_THAT(
      record({"--no-switches", program("scheduled"), "naps"}, {program("without_perf")}).err,
      Not(HasSubstr("seccomp")));
}

TEST_F(Refusal, OfSamplesIsAnErrorBeforeTheProgramRuns) {
  const RunResult result = record({"--sample", "echo", "ran"}, {program("without_perf")});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("cannot take samples: a seccomp filter"));
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(folder_.names(), IsEmpty());
}

TEST_F(Refusal, OfABadRateNamesTheRange) {
  for (const char* rate : {"0", "10001"}) {
    const RunResult result = record({"--sample-rate", rate, "true"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("from 1 to 10000"));
  }
}

TEST_F(Refusal, NamesTheSettingThatIsInTheWay) {
  using Step = record::PerfRefusal::Step;
  EXPECT_THAT(record::explain({Step::kOpen, EACCES}, {4, true}), HasSubstr("paranoid is 4"));
  EXPECT_THAT(record::explain({Step::kOpen, EPERM}, {4, true}), HasSubstr("seccomp"));
  EXPECT_THAT(record::explain({Step::kOpen, EACCES}, {2, false}), HasSubstr("CAP_PERFMON"));
  EXPECT_THAT(record::explain({Step::kMap, EPERM}, {2, true}), HasSubstr("ulimit -l"));
}

}  // namespace
}  // namespace tickline::test
