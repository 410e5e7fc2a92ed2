#include <gmock/gmock.h>

#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// At this scale the times mean nothing, but the counts must hold.
TEST(Bench, RunsEveryMeasure) {
  const TempFolder folder;
  const RunResult result =
      run({binary_path("bin/tickline_bench"), "--scale", "0.002", "--folder", folder.path()});
  const bool missed = result.out.find("MISSED") != std::string::npos;
  ASSERT_EQ(result.status, missed ? 1 : 0) << result.err;

  for (const std::string count : {"paced: allocations",          "paced: locks",
                                  "lossless: zones miscounted",  "startup: processes lost",
                                  "game: zones miscounted",      "game zones, miscounted",
                                  "empty zones, miscounted",     "import: zones miscounted",
                                  "sql: zones miscounted",       "search: hits miscounted",
                                  "ring: files without zones",   "cycle: allocations",
                                  "glitches miscounted",         "deadline: calls unanswered",
                                  "functions: calls miscounted", "wrappers: requests miscounted",
                                  "transactions: miscounted",    "groups with a wrong cause",
                                  "soak: files over the cap",    "scaling: events miscounted"}) {
    EXPECT_THAT(result.out, ContainsRegex(count + " +0 +0 +met"));
  }
  EXPECT_THAT(result.out, HasSubstr("unrecorded: zone"));
  EXPECT_THAT(result.out, ContainsRegex("memory: recorder, [^\n]* zones +[1-9][0-9.]* MB"));
  EXPECT_THAT(result.out, ContainsRegex("timeline: server memory +[1-9][0-9.]* MB"));
  EXPECT_THAT(result.out, HasSubstr("why: first cause right, of 11 hitches"));
  EXPECT_THAT(result.out, ContainsRegex("why: [^\n]* zones, one frame +[0-9.]+ ms"));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST(Bench, ListsItsMeasuresWhenOneIsUnknown) {
  const RunResult result = run({binary_path("bin/tickline_bench"), "pace"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("measures: paced unrecorded"));
}

}  // namespace
}  // namespace tickline::test
