#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "story.hpp"
#include "support/child_process.hpp"

namespace tickline::test {

// The JSON of a command that has to succeed.
inline nlohmann::json ask(Lines words) {
  words.emplace_back("--json");
  const RunResult result = run_tickline(words);
  EXPECT_EQ(result.status, 0) << result.err;
  return nlohmann::json::parse(result.out);
}

// Each object of the list as these of its values, joined by spaces.
inline Lines rows_of(const nlohmann::json& list, const Lines& keys) {
  Lines rows;
  for (const nlohmann::json& object : list) {
    std::string& row = rows.emplace_back();
    for (const std::string& key : keys) {
      const nlohmann::json& value = object.at(key);
      row +=
          (row.empty() ? "" : " ") + (value.is_string() ? value.get<std::string>() : value.dump());
    }
  }
  return rows;
}

// Of the values of an object or, with a key, of the objects of a list.
inline double sum_of(const nlohmann::json& items, const char* key = nullptr) {
  double sum = 0;
  for (const nlohmann::json& item : items)
    sum += (key != nullptr ? item.at(key) : item).get<double>();
  return sum;
}

}  // namespace tickline::test
