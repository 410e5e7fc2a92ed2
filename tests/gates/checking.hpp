#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "gates/scripted_run.hpp"
#include "support/child_process.hpp"

namespace tickline::test {

// Runs `tickline check` on `capture`, which the test writes.
class Checking : public testing::Test {
 protected:
  RunResult check(const std::string& budgets, std::vector<std::string> options = {}) const {
    options.insert(options.begin(),
                   {"check", capture, "--budgets", folder.write("b.toml", budgets)});
    return run_tickline(options);
  }

  // "name key value status" of each result; without a value, "error: cause".
  std::vector<std::string> results(const std::string& budgets) const {
    const RunResult result = check(budgets, {"--json"});
    const nlohmann::json answer = nlohmann::json::parse(result.out);
    EXPECT_EQ(result.status, answer["errors"] > 0 ? 2 : answer["breached"] > 0 ? 1 : 0);
    std::vector<std::string> found;
    for (const nlohmann::json& row : answer["results"]) {
      const auto text = [&](const char* key) { return row[key].get<std::string>(); };
      found.push_back(row.contains("key")
                          ? text("name") + " " + text("key") + " " +
                                std::to_string(std::llround(row["value"].get<double>())) + " " +
                                text("status")
                          : text("status") + ": " + text("message"));
    }
    return found;
  }

  TempFolder folder;
  std::string capture = folder.file("run.tickline");
};

}  // namespace tickline::test
