// `tickline import` with many inputs.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "cli/small_capture.hpp"
#include "record/clocks/clock_network.hpp"
#include "store/read/clocks.hpp"
#include "store/writer.hpp"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

constexpr Nanos kHour = 3'600'000'000'000;
constexpr std::uint64_t kServerClock = 77;

// A capture of one machine, whose steps all belong to one trace.
class Machine {
 public:
  Machine(const std::string& path, std::uint64_t identity)
      : writer_(store::Writer::create(path)), identity_(identity) {
    const ClockId clock = clocks_.clock_for({identity, "machine"});
    track_ = writer_->add_track({writer_->add_process({.clock = clock}), TrackKind::kSteps});
  }

  Machine& step(Nanos start_ns) {
    writer_->add_step(
        {{0, 1}, identity_, 0, 0, track_, writer_->add_site({"step"}), start_ns, start_ns + 10},
        {});
    writer_->commit();
    return *this;
  }
  // The server's clock reads `behind_ns` less, and each way takes 100 ns.
  Machine& probe(Nanos now_ns, Nanos behind_ns) {
    const Nanos stamp_ns = now_ns + 100 - behind_ns;
    clocks_.add_probe({identity_, kServerClock, now_ns, stamp_ns, stamp_ns, now_ns + 200});
    return *this;
  }
  void finish() {
    clocks_.settle();
    writer_->finish();
  }

 private:
  std::unique_ptr<store::Writer> writer_;
  record::ClockNetwork clocks_{*writer_};
  std::uint64_t identity_;
  TrackId track_{};
};

class Joining : public testing::Test {
 protected:
  std::string trace(const std::string& name, int zones) const {
    std::string events;
    for (int i = 0; i < zones; ++i) events += fmt::format(R"({{"ph":"X","ts":{},"dur":1}},)", i);
    return folder.write(name, "[" + events + "]");
  }
  std::string gzip(const std::string& path) const {
    return folder.write(fs::path(path).filename().string() + ".gz", run({"gzip", "-c", path}).out);
  }
  RunResult import(Words inputs, const RunOptions& options = {}) const {
    inputs.insert(inputs.begin(), {"import", "--force", "-o", out});
    return run_tickline(inputs, options);
  }
  std::string capture(const std::string& name, const Words& inputs) const {
    EXPECT_EQ(import(inputs).status, 0);
    fs::rename(out, folder.file(name));
    return folder.file(name);
  }
  store::CaptureInfo info() const { return store::Reader(out).info(); }
  void expect_repeat(const Words& inputs, std::int64_t zones, const std::string& repeated,
                     const RunOptions& options = {}) const {
    const RunResult result = import(inputs, options);
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.err, HasSubstr(repeated + ": counted once"));
    EXPECT_EQ(info().zones, zones);
  }

  TempFolder folder;
  std::string out = folder.file("out.tickline");
};

TEST_F(Joining, ClocksAreFittedAgainFromTheProbesOfEachCapture) {
  Machine(folder.file("early"), 1).probe(2 * kHour, 2 * kHour).step(2 * kHour + 1000).finish();
  Machine(folder.file("late"), 2).probe(-kHour, -kHour).step(-kHour + 9000).finish();
  Machine(folder.file("server"), kServerClock).step(5000).finish();
  Machine(folder.file("same server"), kServerClock).step(7000).finish();
  // The probes outlast a join in which they tell nothing yet.
  const std::string phones = capture("phones", {folder.file("early"), folder.file("late")});
  ASSERT_EQ(import({phones, folder.file("server"), folder.file("same server")}).status, 0);

  EXPECT_EQ(run_tickline({"sql", out, "--csv", "SELECT start_ns FROM steps ORDER BY 1"}).out,
            "start_ns\n0\n4000\n6000\n8000\n");
  const store::Catalog catalog = store::Reader(out).catalog();
  ASSERT_EQ(catalog.clocks.size(), 3);
  EXPECT_THAT(store::error_between(catalog, ClockId{0}, ClockId{1}),
              testing::Optional(testing::Ge(200)));
}

TEST_F(Joining, AFileCountsOnceByItsContents) {
  const std::string a = trace("a.json", 1);
  const std::string b = trace("b.json", 2);
  const std::string again = trace("another name", 1);
  expect_repeat({a, b, again}, 3, again);
  expect_repeat({a, gzip(a)}, 1, a + ".gz");
  expect_repeat({a, "-", b}, 3, "standard input", {.input = read_file(a)});

  const std::string of_a = capture("of a", {a});
  const std::string of_both = capture("of both", {of_a, b});
  expect_repeat({a, of_a}, 1, a);
  expect_repeat({of_a, gzip(of_a)}, 1, of_a + ".gz");
  expect_repeat({of_a, of_both, trace("c.json", 4)}, 7, of_a);
  expect_repeat({"-", b}, 3, b, {.input = read_file(of_both)});
}

TEST_F(Joining, OfTwoCopiesOfARecordingTheLaterCounts) {
  Machine machine(folder.file("live"), 1);
  for (const Nanos count : {1, 2}) {
    machine.step(100 * count);
    fs::copy_file(folder.file("live"), folder.file(std::to_string(count)));
  }
  machine.step(300).finish();
  expect_repeat({folder.file("1"), folder.file("2")}, 0, folder.file("1"));
  EXPECT_EQ(std::pair(info().spans, info().complete), std::pair(Nanos{2}, Nanos{0}));
  expect_repeat({folder.file("2"), folder.file("live")}, 0, folder.file("2"));
  EXPECT_EQ(std::pair(info().spans, info().complete), std::pair(Nanos{3}, Nanos{1}));
}

TEST_F(Joining, CapturesThatPartlyOverlapAreRefusedUnlessTheRestIsGivenToo) {
  const std::string shared = trace("shared.json", 1);
  const std::string rest = trace("rest.json", 2);
  const std::string monday = capture("monday", {trace("own.json", 4), shared});
  const std::string tuesday = capture("tuesday", {shared, rest});
  expect_refusal(import({monday, tuesday}), {monday, tuesday, "cannot be separated"});
  EXPECT_FALSE(fs::exists(out));
  expect_repeat({monday, tuesday, rest}, 7, tuesday);
}

TEST_F(Joining, AFolderGivesItsFilesAndNamesThoseThatAreBad) {
  fs::create_directories(folder.file("phone/monday"));
  trace("phone/monday/a.json", 1);
  const std::string good = capture("phone/b.tickline", {trace(".hidden", 2)});
  trace(".hidden", 8);
  const std::string bytes = read_file(good);
  const std::string cut = folder.write("cut", bytes.substr(0, bytes.size() / 2));
  folder.write("phone/notes\x1b", "dear diary");
  fs::create_directory_symlink(folder.path(), folder.file("phone/loop"));

  for (int round = 0; round < 2; ++round) {  // The second finds the output in the folder.
    const RunResult result = import({folder.path()});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.err, HasSubstr("left out " + cut + ": the capture is damaged"));
    EXPECT_THAT(result.err, HasSubstr("notes\\x1b: not a supported trace"));
    EXPECT_THAT(result.err, HasSubstr("from 2 files"));
    EXPECT_THAT(result.err, Not(HasSubstr("counted once")));
    EXPECT_EQ(info().zones, 3);
  }
  const Warning stored = store::Reader(out).catalog().warnings.at(0);
  EXPECT_EQ(std::pair(stored.code, stored.count),
            std::pair(std::string("unreadable_file"), Nanos{2}));
}

TEST_F(Joining, ANamedBadFileStopsItUnlessItIsToKeepGoing) {
  const std::string good = trace("good.json", 1);
  const std::string damaged = capture("damaged", {trace("lost.json", 2)});
  store::Database(damaged, "", store::Database::Access::kWrite, damaged)
      .execute("UPDATE packs SET data = zeroblob(length(data))");
  expect_refusal(import({good, damaged}), {damaged, "checksum", "--keep-going"});
  EXPECT_FALSE(fs::exists(out));
  EXPECT_EQ(import({good, damaged, folder.file("none"), "--keep-going"}).status, 0);
  EXPECT_EQ(info().zones, 1);
  const RunResult nothing = import({damaged, folder.file("none"), "--keep-going"});
  EXPECT_EQ(nothing.status, 2);
  EXPECT_THAT(nothing.err, HasSubstr("none of the files"));
  fs::create_directory(folder.file("empty"));
  expect_refusal(import({folder.file("empty")}), {"no files"});
  expect_refusal(import({"-", "-"}), {"only once"});
}

}  // namespace
}  // namespace tickline::test
