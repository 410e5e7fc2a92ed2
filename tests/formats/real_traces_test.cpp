// Unedited traces of real producers. Beside each NAME.*.gz lies NAME.expected.json, with answers
// that were worked out without Tickline.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "importing.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

constexpr std::string_view kSuffix = ".json.gz";

void expect_zones(const MemorySink& sink, const nlohmann::json& expected) {
  Counts counts;
  Counts totals_ns;
  std::int64_t finished = 0;
  for (const MemorySink::Zone& zone : sink.zones) {
    if (!zone.finished) continue;
    ++finished;
    ++counts[zone.name];
    totals_ns[zone.name] += zone.duration_ns;
  }
  EXPECT_EQ(finished, expected.at("zones").get<std::int64_t>());
  for (const auto& row : expected.at("by_name").items()) {
    EXPECT_EQ(counts[row.key()], row.value().at("count").get<std::int64_t>()) << row.key();
    EXPECT_EQ(totals_ns[row.key()], row.value().at("total_ns").get<std::int64_t>()) << row.key();
  }
  EXPECT_EQ(std::ssize(sink.zones) - finished, expected.at("oddities").value("unmatched B", 0));
}

void expect_answers(const std::string& stem) {
  SCOPED_TRACE(stem);
  const auto expected = nlohmann::json::parse(read_file(stem + ".expected.json"));
  const auto count_of = [&](const char* table, const char* key) {
    return expected.at(table).value(key, std::int64_t{0});
  };
  const MemorySink sink = import_file(stem + std::string(kSuffix));

  expect_zones(sink, expected);
  EXPECT_EQ(std::ssize(sink.spans), count_of("phases", "b"));
  EXPECT_EQ(std::ssize(sink.samples), count_of("phases", "C"));
  EXPECT_EQ(std::ssize(sink.messages),
            count_of("phases", "I") + count_of("phases", "R") + count_of("phases", "n"));
  // Nothing is skipped but the flows that Chromium starts or ends outside any zone.
  EXPECT_EQ(2 * std::ssize(sink.links) + sink.skipped_events,
            count_of("phases", "s") + count_of("phases", "f"));
  EXPECT_LE(sink.skipped_events, std::ssize(sink.links) / 10);
  for (const auto& [code, warning] : sink.warnings) {
    EXPECT_TRUE(code == "flow_outside_zone" || code == "unmatched_flow") << warning.message;
  }
  EXPECT_TRUE(sink.complete);
}

TEST(RealTraces, Clang) {
  expect_answers(source_path("tests/formats/data/clang"));
}

TEST(RealTraces, CMake) {
  expect_answers(source_path("tests/formats/data/cmake"));
}

TEST(RealTraces, EveryOneInTheFolderOfTestTraces) {
  const char* folder = std::getenv("TICKLINE_TEST_TRACES");
  if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "TICKLINE_TEST_TRACES is not set";
  int checked = 0;
  for (const auto& entry : std::filesystem::directory_iterator(std::string(folder) + "/chrome")) {
    const std::string path = entry.path();
    if (!path.ends_with(kSuffix)) continue;
    expect_answers(path.substr(0, path.size() - kSuffix.size()));
    ++checked;
  }
  EXPECT_GT(checked, 0);
}

TEST(RealTraces, PerfettoOfChromium) {
  const char* folder = std::getenv("TICKLINE_TEST_TRACES");
  if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "TICKLINE_TEST_TRACES is not set";
  const std::string stem = std::string(folder) + "/perfetto/chromium";
  const auto expected = nlohmann::json::parse(read_file(stem + ".expected.json"));
  const MemorySink sink = import_file(stem + ".pftrace.gz");

  expect_zones(sink, expected);
  const auto& oddities = expected.at("oddities");
  EXPECT_EQ(std::ssize(sink.spans), oddities.value("slice begins on other tracks, not counted", 0));
  Counts warnings = warnings_of(sink);
  EXPECT_EQ(warnings["unmatched_end"], oddities.value("unmatched E", 0));
  EXPECT_EQ(sink.skipped_events, warnings["unmatched_end"] + warnings["unmatched_span"]);
  EXPECT_FALSE(sink.links.empty());
  EXPECT_TRUE(sink.gaps.empty());
  EXPECT_TRUE(sink.complete);
}

}  // namespace
}  // namespace tickline::test
