#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace tickline::test {

using Lines = std::vector<std::string>;

// Records with the real command, and asks the capture in SQL.
class Automatic : public testing::Test {
 protected:
  static std::string built(const std::string& name) { return binary_path("test_programs/" + name); }
  static bool is_installed(const std::string& name) {
    return run({"sh", "-c", "PATH=$PATH:/usr/sbin; command -v " + name}).status == 0;
  }

  RunResult record(const Lines& command, Lines options = {}, const Lines& environment = {}) const {
    options.insert(options.begin(), {"record", "--auto", "--force", "-q", "-o", capture});
    options.emplace_back("--");
    options.insert(options.end(), command.begin(), command.end());
    return run_tickline(options, {.environment = environment, .folder = folder.path()});
  }

  nlohmann::json report(Lines arguments) const {
    arguments.insert(arguments.begin() + 1, {capture, "--json"});
    const RunResult result = run_tickline(arguments);
    EXPECT_EQ(result.status, 0) << result.err;
    return nlohmann::json::parse(result.out);
  }

  // The query has one column.
  Lines column(const std::string& query) const {
    Lines values;
    for (const nlohmann::json& row : report({"sql", query})) {
      const nlohmann::json& value = row.front();
      values.push_back(value.is_string() ? value.get<std::string>() : value.dump());
    }
    return values;
  }

  Lines warning_codes() const {
    Lines codes;
    const nlohmann::json info = report({"info"});
    for (const nlohmann::json& warning : info["warnings"]) codes.push_back(warning["code"]);
    return codes;
  }

  nlohmann::json group(const std::string& name) const {
    const nlohmann::json groups = report({"transactions"})["groups"];
    for (const nlohmann::json& entry : groups) {
      if (entry["name"] == name) return entry;
    }
    throw std::runtime_error("no group " + name + " in " + groups.dump());
  }

  // Every text of the capture that holds this one.
  Lines texts_with(const std::string& part) const {
    return column(
        "SELECT DISTINCT text FROM (SELECT command AS text FROM processes UNION ALL SELECT value "
        "FROM step_attributes UNION ALL SELECT name FROM steps UNION ALL SELECT label FROM zones "
        "UNION ALL SELECT name FROM zones UNION ALL SELECT text FROM messages) WHERE instr(text, "
        "'" +
        part + "')");
  }

  TempFolder folder;
  const std::string capture = folder.file("auto.tickline");
};

}  // namespace tickline::test
