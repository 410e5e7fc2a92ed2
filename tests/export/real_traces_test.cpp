// Unedited traces of real producers go through each export, and keep their counts and totals.

#include <gtest/gtest.h>

#include <cstdlib>

#include "support/child_process.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

using Words = std::vector<std::string>;

std::string output_of(Words words, const Words& range = {}) {
  words.insert(words.end(), range.begin(), range.end());
  const RunResult result = run_tickline(words);
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

std::string totals_of(const std::string& rows) {
  return "SELECT name, count(*), sum(duration_ns) FROM " + rows + " GROUP BY 1 ORDER BY 1";
}

void expect_round_trips(const std::string& trace, const Words& range) {
  SCOPED_TRACE(trace);
  const TempFolder folder;
  const std::string capture = folder.file("capture.tickline");
  output_of({"import", trace, "-o", capture});
  const auto exported = [&](const std::string& format) {
    output_of({"export", capture, "--format", format, "-o", folder.file(format)}, range);
    return folder.file(format);
  };
  const auto ask = [](const std::string& file, const std::string& query, const Words& within = {}) {
    return output_of({"sql", file, query, "--csv"}, within);
  };
  const std::string timed =
      "(SELECT name, duration_ns FROM zones UNION ALL SELECT name, duration_ns FROM spans)";
  const std::string expected = ask(capture, totals_of(timed), range);
  EXPECT_EQ(ask(exported("chrome"), totals_of(timed)), expected);
  EXPECT_EQ(ask(exported("otlp"), totals_of("steps WHERE finished")), expected);

  const std::string sum = "SELECT count(*), sum(duration_ns), sum(self_ns) FROM zones";
  const std::string sums = ask(capture, sum, range);
  EXPECT_EQ(sums.find("\n0,"), std::string::npos);
  const auto by_sqlite = [&](const std::string& database, const std::string& first) {
    return run({"/usr/bin/env", "sqlite3", "-batch", "-header", "-separator", ",", database, first,
                sum})
        .out;
  };
  EXPECT_EQ(by_sqlite(exported("sqlite"), "PRAGMA query_only = 1"), sums);
  EXPECT_EQ(by_sqlite(":memory:", ".import --csv " + exported("csv") + " zones"), sums);
}

TEST(ExportRealTraces, OfCompilers) {
  expect_round_trips(source_path("tests/formats/data/clang.json.gz"), {});
  expect_round_trips(source_path("tests/formats/data/cmake.json.gz"), {"--from", "50ms"});
}

TEST(ExportRealTraces, OfPerfettoAndGo) {
  const char* folder = std::getenv("TICKLINE_TEST_TRACES");
  if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "TICKLINE_TEST_TRACES is not set";
  for (const char* trace : {"/perfetto/chromium.pftrace.gz", "/go/go1.22-orders.trace.gz"}) {
    expect_round_trips(folder + std::string(trace), {"--from", "1s", "--to", "1.5s"});
  }
}

}  // namespace
}  // namespace tickline::test
