// Files that are not what they should be, and files that must not change.

#include <gmock/gmock.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "cli/small_capture.hpp"
#include "store/writer.hpp"
#include "support/paths.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Files = SmallCapture;

constexpr const char* kTrace = R"([{"ph":"X","ts":1,"dur":2,"name":"work"}])";

void expect_every_reader_refuses(const std::string& path, const std::string& cause) {
  for (const char* command : {"info", "stats", "tree"}) {
    expect_refusal(run_tickline({command, path}), {path + ": ", cause});
  }
}

TEST_F(Files, MissingEmptyAndForeign) {
  expect_every_reader_refuses(folder.file("none"), "No such file");
  expect_every_reader_refuses(folder.path(), "folder");
  expect_every_reader_refuses(folder.write("empty", ""), "empty");
  expect_every_reader_refuses(folder.write("notes", "dear diary"), "not a supported trace");
  ASSERT_EQ(run({"sqlite3", folder.file("other.db"), "CREATE TABLE t(x)"}).status, 0);
  expect_every_reader_refuses(folder.file("other.db"), "not a Tickline capture");
}

TEST_F(Files, ANewerVersion) {
  ASSERT_EQ(run({"sqlite3", path, "PRAGMA user_version = 99"}).status, 0);
  expect_every_reader_refuses(path, "format version 99");
}

TEST_F(Files, CutOff) {
  const std::string bytes = read_file(path);
  for (const std::size_t size : {std::size_t{20}, bytes.size() / 2, bytes.size() - 1}) {
    expect_every_reader_refuses(folder.write("cut", bytes.substr(0, size)), "cut off");
  }
}

TEST_F(Files, AChangedBlobOrSchema) {
  const std::string bytes = read_file(path);
  for (const auto& [change, cause] :
       {std::pair("UPDATE stretch_summaries SET sites = sites || 'x', tree = tree || 'x'",
                  "checksum"),
        {"DELETE FROM sites WHERE id = 2", "missing"},
        {"UPDATE tracks SET process_id = 5", "refers to nothing"},
        {"DROP TABLE meta; CREATE VIEW meta AS SELECT 1 AS key, 2 AS value", "'meta'"}}) {
    ASSERT_EQ(run({"sqlite3", folder.write("changed", bytes), change}).status, 0);
    expect_every_reader_refuses(folder.file("changed"), "damaged");
    expect_every_reader_refuses(folder.file("changed"), cause);
  }
}

TEST_F(Files, InfoFindsRowsThatDisagree) {
  const std::string bytes = read_file(path);
  for (const char* change : {"DELETE FROM blocks", "DELETE FROM stretches",
                             "UPDATE stretches SET last_ns = last_ns - 1"}) {
    ASSERT_EQ(run({"sqlite3", folder.write("changed", bytes), change}).status, 0);
    expect_refusal(run_tickline({"info", folder.file("changed")}), {"damaged"});
  }
}

TEST_F(Files, RandomDamageNeverCrashesAReader) {
  const std::string bytes = read_file(path);
  int refused = 0;
  check_property(60, [&](Dice& dice, int) {
    std::string damaged = bytes;
    for (int changed = 0; changed < 6;) {
      // Most of so small a file is empty space.
      char& byte = damaged[dice.between(16, std::ssize(bytes) - 1)];
      if (byte == 0) continue;
      byte = static_cast<char>(dice.between(0, 255));
      changed += &byte - damaged.data() < 4096 ? 6 : 1;
    }
    const std::string file = folder.write("damaged", damaged);
    for (const char* command : {"info", "tree"}) {
      const RunResult result = run_tickline({command, file});
      if (result.status == 0) continue;
      expect_refusal(result, {file});
      ++refused;
    }
  });
  EXPECT_GT(refused, 0);
}

std::map<std::string, std::string> contents(const TempFolder& folder) {
  std::map<std::string, std::string> all;
  for (const std::string& name : folder.names()) all[name] = read_file(folder.file(name));
  return all;
}

// Leaves "cut" with one zone in the file itself, and a second one only in its log.
void leave_a_killed_recording(const TempFolder& folder) {
  const TempFolder live;
  const auto writer = store::Writer::create(live.file("cut"));
  const TrackId track = writer->add_track({writer->add_process({})});
  const SiteId site = writer->add_site({"work"});
  for (const Nanos time_ns : {0, 1}) {
    writer->add_zone_events(track,
                            std::vector{ZoneEvent::begin(time_ns, site), ZoneEvent::end(time_ns)});
    writer->commit();
    if (time_ns == 0) folder.write("cut", read_file(live.file("cut")));
  }
  for (const char* name : {"cut-wal", "cut-shm"}) folder.write(name, read_file(live.file(name)));
}

TEST_F(Files, ReadingChangesNothingAndNeedsNoWriteAccess) {
  leave_a_killed_recording(folder);
  // Root may write anywhere, unless it is in a user namespace that maps no owner.
  const RunOptions without_privilege{.before_exec = [] {
    if (geteuid() == 0) unshare(CLONE_NEWUSER);
  }};
  for (const auto& [lost, zones] : {std::pair("none", 2), {"cut-shm", 2}, {"cut-wal", 1}}) {
    std::filesystem::remove(folder.file(lost));
    const auto before = contents(folder);
    for (const mode_t mode : {0500, 0700}) {
      chmod(folder.path().c_str(), mode);
      EXPECT_THAT(run_tickline({"info", path, "--json"}, without_privilege).out,
                  HasSubstr("\"zones\":7"));
      const RunResult cut = run_tickline({"info", folder.file("cut"), "--json"}, without_privilege);
      EXPECT_THAT(cut.out, HasSubstr("\"zones\":" + std::to_string(zones))) << lost << cut.err;
      EXPECT_THAT(cut.out, HasSubstr("\"complete\":false"));
      EXPECT_TRUE(contents(folder) == before) << "without " << lost;
    }
  }
}

TEST_F(Files, ALogThatWasCutOffAnywhereOpens) {
  leave_a_killed_recording(folder);
  const std::string log = read_file(folder.file("cut-wal"));
  for (const std::size_t size_bytes : {0, 31, 32, 33, 1000}) {
    folder.write("cut-wal", log.substr(0, size_bytes));
    const RunResult cut = run_tickline({"info", folder.file("cut"), "--json"});
    EXPECT_THAT(cut.out, HasSubstr("\"zones\":1,")) << size_bytes << cut.err;
  }
}

TEST_F(Files, ACaptureMayBeCompressedOrPiped) {
  const std::string expected = tickline("stats").out;
  EXPECT_EQ(run_tickline({"stats", "-"}, {.input = read_file(path)}).out, expected);
  path = folder.write("packed", run({"gzip", "-c", path}).out);
  EXPECT_EQ(tickline("stats").out, expected);
}

TEST_F(Files, ReadingATraceLeavesNoTemporaryFile) {
  const TempFolder scratch;
  const RunResult result =
      run_tickline({"stats", "-"}, {.input = kTrace, .environment = {"TMPDIR=" + scratch.path()}});
  EXPECT_THAT(result.out, HasSubstr("work"));
  EXPECT_THAT(scratch.names(), ElementsAre());
}

TEST_F(Files, ImportReplacesOnlyByForceAndOnlyWhenItSucceeds) {
  const std::string trace = folder.write("trace.json", kTrace);
  const std::string before = read_file(path);
  expect_refusal(run_tickline({"import", trace, "-o", path}), {path, "--force"});
  expect_refusal(run_tickline({"import", trace, folder.file("none"), "-o", path, "--force"}),
                 {"none"});
  expect_refusal(run_tickline({"import", trace, "-o", trace, "--force"}), {"both"});
  expect_refusal(run_tickline({"import", trace, "-o", folder.path(), "--force"}), {"regular"});
  expect_refusal(run_tickline({"import", trace, "-o", "-"}), {"regular"});
  expect_refusal(run_tickline({"import", trace}), {"-o FILE"});
  EXPECT_TRUE(read_file(path) == before);
  EXPECT_EQ(run_tickline({"import", trace, "-o", path, "--force"}).status, 0);
  EXPECT_EQ(values("info", {}, {"zones", "complete"}), "1 true");
  EXPECT_THAT(folder.names(), ElementsAre("small.tickline", "trace.json"));
}

TEST_F(Files, AnImportThatRunsOutOfSpaceLeavesNothing) {
  const std::string trace = folder.write("trace.json", kTrace);
  const RunOptions little_space{.before_exec = [] {
    const rlimit limit{8192, 8192};
    setrlimit(RLIMIT_FSIZE, &limit);
  }};
  expect_refusal(run_tickline({"import", trace, "-o", folder.file("out")}, little_space),
                 {folder.file("out"), "cannot write"});
  EXPECT_THAT(folder.names(), ElementsAre("small.tickline", "trace.json"));
}

TEST_F(Files, ImportSparesAFileThatAppearsMeanwhile) {
  const std::string pipe = folder.file("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  ChildProcess import({binary_path("bin/tickline"), "import", pipe, "-o", folder.file("out")});
  std::ofstream trace(pipe);
  folder.write("out", "precious");
  trace << kTrace;
  trace.close();
  expect_refusal(import.wait(), {"--force"});
  EXPECT_EQ(read_file(folder.file("out")), "precious");
}

TEST_F(Files, AWarningNamesEachFile) {
  const std::string cut = R"([{"ph":"X","ts":1,"dur":2},{"ph")";
  const RunResult result =
      run_tickline({"import", folder.write("a.json", cut), folder.write("b.json", " " + cut), "-o",
                    folder.file("out")});
  EXPECT_THAT(result.err, testing::ContainsRegex("a.json ends early.*b.json ends early"));
}

}  // namespace
}  // namespace tickline::test
