#include "survival/soundness.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/child_process.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;

// The victim's rounds are zones with their numbers as labels.
constexpr const char* kCounts = R"(
  SELECT count(*) AS zones, count(*) FILTER (WHERE name = 'counted') AS counted,
    coalesce(max(round) - min(round) + 1 - count(round), 0) AS missing_rounds,
    coalesce(sum(duration_ns), 0) AS total_ns, (SELECT count(*) FROM frames) AS frames,
    (SELECT count(*) FROM messages) AS messages, (SELECT count(*) FROM spans) AS spans
  FROM (SELECT name, duration_ns, iif(name = '%d', label + 0, NULL) AS round FROM zones))";

json ask(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const RunResult result = run_tickline(arguments);
  EXPECT_EQ(result.status, 0) << arguments[0] << ": " << result.err;
  return result.status == 0 ? json::parse(result.out) : json();
}

std::int64_t sum_of(const json& rows, const char* key) {
  std::int64_t sum = 0;
  for (const json& row : rows) sum += row.at(key).get<std::int64_t>();
  return sum;
}

}  // namespace

std::optional<SoundCapture> expect_sound(const std::string& path) {
  const json info = ask({"info", path, "--verify"});
  const json stats = ask({"stats", path});
  const json rows = ask({"sql", path, kCounts});
  const RunResult shell =
      run({"sqlite3", path, "PRAGMA integrity_check", "SELECT total(count) FROM site_stats"});
  EXPECT_TRUE(shell.out.starts_with("ok\n")) << shell.out << shell.err;
  if (info.is_null() || stats.is_null() || rows.is_null()) return std::nullopt;

  const json& counts = rows.at(0);
  for (const char* key : {"zones", "frames", "messages", "spans"})
    EXPECT_EQ(counts.at(key), info.at(key)) << key;
  EXPECT_EQ(shell.out, "ok\n" + info.at("zones").dump() + ".0\n");
  EXPECT_EQ(sum_of(stats.at("zones"), "count"), info.at("zones"));
  EXPECT_EQ(sum_of(stats.at("zones"), "total_ns"), counts.at("total_ns"));
  if (info.at("dropped_events") == 0) {
    EXPECT_EQ(counts.at("missing_rounds"), 0);
  }
  EXPECT_EQ(stats.at("warnings").dump().find("\"incomplete\"") == std::string::npos,
            info.at("complete"));
  return SoundCapture{info.at("complete"),
                      !info.at("warnings").empty(),
                      static_cast<std::int64_t>(info.at("processes").size()),
                      info.at("zones"),
                      counts.at("counted"),
                      info.at("dropped_events")};
}

std::optional<SoundCapture> expect_sound_alone(const std::string& path) {
  SCOPED_TRACE("the file alone");
  const TempFolder elsewhere;
  std::filesystem::copy_file(path, elsewhere.file("copy.tickline"));
  return expect_sound(elsewhere.file("copy.tickline"));
}

}  // namespace tickline::test
