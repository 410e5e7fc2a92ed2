#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class LuaCollector : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(program)) GTEST_SKIP() << "Lua 5.4 was not found";
  }

  // Holds the curve against the recorded pauses, and returns their number.
  std::int64_t record_and_check(const std::string& mode, std::size_t source) const {
    const std::string path = folder.file(mode + ".tickline");
    const RunResult result =
        run_tickline({"record", "--lossless", "-o", path, "--", program,
                      source_path("examples/lua_collector/shop.lua"), mode, "6000"});
    EXPECT_EQ(result.status, 0) << result.err;
    const auto ask = [&](const std::vector<std::string>& words) {
      return json::parse(run_tickline(words).out);
    };
    const json pauses = ask({"sql", path, "--json",
                             "SELECT count(*) count, sum(duration_ns) total_ns, "
                             "max(duration_ns) max_ns FROM pauses"})
                            .at(0);
    EXPECT_THAT(result.out, testing::ContainsRegex(" [1-9][0-9]* cycles in " +
                                                   pauses.at("count").dump() + " pauses"));

    const std::int64_t longest_ns = pauses.at("max_ns");
    const std::string windows =
        std::to_string(longest_ns) + "," + std::to_string(longest_ns + 1) + ",60min";
    const json answer = ask({"mmu", path, "--json", "--windows", windows});
    const json& curve = answer.at("curve");
    EXPECT_EQ(answer.at("sources").at(source).at("count"), pauses.at("count"));
    EXPECT_EQ(curve.at(0).at("mmu"), 0);
    EXPECT_GT(curve.at(1).at("mmu"), 0);
    EXPECT_NEAR(curve.at(2).at("mmu"),
                1 - pauses.at("total_ns").get<double>() / answer.at("to_ns").get<double>(), 1e-9);
    return pauses.at("count");
  }

  TempFolder folder;
  std::string program = binary_path("bin/lua_collector");
};

TEST_F(LuaCollector, CollectsInManyStepsOrInFewStops) {
  EXPECT_GT(record_and_check("steps", 2), 20 * record_and_check("full", 0));
}

TEST_F(LuaCollector, NamesWhatIsWrongWithItsScriptOrItsOptions) {
  const std::string script = folder.write("bad.lua", "function tick() error('no stock') end");
  const RunResult result = run({program, script, "steps"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("bad.lua:1: no stock"));
  EXPECT_THAT(run({program, folder.file("gone.lua"), "full"}).err, HasSubstr("gone.lua"));
  EXPECT_EQ(run({program, script, "never"}).status, 2);
  EXPECT_EQ(run({program, script, "steps", "3x"}).status, 2);
  EXPECT_EQ(run({program}).status, 2);
}

}  // namespace
}  // namespace tickline::test
