// Unedited traces of a shop with a planted cause. Beside each lie answers that were worked out
// without Tickline.

#include <gmock/gmock.h>

#include <cstdlib>

#include "asking.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::Not;

class RealShop : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const char* traces = std::getenv("TICKLINE_TEST_TRACES");
    if (traces == nullptr || *traces == '\0') GTEST_SKIP() << "TICKLINE_TEST_TRACES is not set";
    const std::string prefix = std::string(traces) + "/distributed/";
    const std::string& name = GetParam();
    expected = json::parse(read_file(prefix + name.substr(0, name.find('.')) + ".expected.json"));
    const RunResult imported = run_tickline({"import", prefix + name, "-o", capture});
    ASSERT_EQ(imported.status, 0) << imported.err;
  }

  TempFolder folder;
  std::string capture = folder.file("shop.tickline");
  json expected;
};

TEST_P(RealShop, EverySpanIsThere) {
  EXPECT_EQ(ask({"info", capture})["spans"], expected["spans"]);
  json by_service;
  int errors = 0;
  for (const json& row :
       ask({"sql", capture,
            "SELECT service, count(*) n, sum(has_error) errors FROM steps GROUP BY 1"})) {
    by_service[row.at("service").get<std::string>()] = row.at("n");
    errors += row.at("errors").get<int>();
  }
  EXPECT_EQ(by_service, expected["by_service"]);
  EXPECT_EQ(errors, expected["error_spans"]);
}

TEST_P(RealShop, EachGroupHasItsMedianAndThePlantedCause) {
  const json found = ask({"transactions", capture});
  const json& cause = expected["planted_cause"];
  EXPECT_EQ(found["total"], expected["traces"]);
  EXPECT_THAT(found["warnings"], testing::IsEmpty());
  ASSERT_EQ(found["groups"].size(), expected["roots"].size());
  int misses = 0;
  for (const json& group : found["groups"]) {
    const std::string name = group["name"];
    EXPECT_EQ(group["count"], expected["roots"][name]["count"]);
    EXPECT_EQ(group["p50_ns"], expected["roots"][name]["median_low_ns"]);
    EXPECT_EQ(sum_of(group["breakdown_ns"]), group["mean_ns"].get<double>());
    const json& factor = group["factors"].at(0);
    EXPECT_EQ(factor["key"], cause["attribute"]);
    EXPECT_EQ(factor["value"], cause["value"]);
    EXPECT_EQ(factor["step"]["name"], cause["span"]);
    EXPECT_EQ(factor["step"]["service"], cause["service"]);
    EXPECT_NEAR(factor["variance_explained"].get<double>(),
                cause["variance_explained_by_root"][name].get<double>(), 0.01);
    misses += factor["count"].get<int>();
    for (const char* decoy : {"user.tier", "cart.items", "pricing.region", "discount", "member"}) {
      EXPECT_THAT(rows_of(group["factors"], {"key"}), Not(Contains(decoy)));
    }
    EXPECT_EQ(group["parts"][0]["name"], "db.query");
    EXPECT_THAT(rows_of(group["critical_path"], {"name"}), Not(Contains("audit.write")));
  }
  EXPECT_EQ(misses, cause["traces"]);
}

TEST_P(RealShop, ThePathGoesThroughTheQueryOnAMissAndTheQuoteOnAHit) {
  for (const auto& [where, step] : {std::pair("cache=miss", "db.query"), {"cache=hit", "quote"}}) {
    const json found = ask({"transactions", capture, "--where", where});
    ASSERT_EQ(found["groups"].size(), 2);
    for (const json& group : found["groups"]) {
      EXPECT_EQ(group["critical_path"][0]["name"], step);
      // These overrun their parents by rounding, and are awaited all the same.
      const Lines counts = rows_of(group["critical_path"], {"name", "count"});
      EXPECT_THAT(counts, Contains("render " + group["count"].dump()));
      EXPECT_THAT(counts, Contains("auth " + group["count"].dump()));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, RealShop,
                         testing::Values("shop-otlp.jsonl.gz", "shop-jaeger.json.gz"));

}  // namespace
}  // namespace tickline::test
