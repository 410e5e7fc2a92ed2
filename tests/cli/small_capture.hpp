#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/child_process.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {

// Gives a test this capture, in microseconds, and ways to run `tickline` on it.
//
//   main    frame [0, 100)      (game/ai)think [10, 30)   (game)load %s "a.wav" [40, 90)
//           frame [100, 160)    (game)load %s "b.png" [110, 120)
//           frame [200, never)  (game/ai)think [210, 215), from another line
//   worker  (game)load %s "a.wav" [50, 57), then 4 events dropped in [60, 70)
class SmallCapture : public testing::Test {
 protected:
  SmallCapture();

  RunResult tickline(const std::string& command, std::vector<std::string> options = {}) const;
  // Each object of the list in the command's JSON, as these of its values joined by spaces.
  std::vector<std::string> rows(const std::string& command, std::vector<std::string> options,
                                const std::string& list,
                                const std::vector<std::string>& keys) const;
  // Values of the command's JSON, joined by spaces.
  std::string values(const std::string& command, std::vector<std::string> options,
                     const std::vector<std::string>& keys) const;

  TempFolder folder;
  std::string path = folder.file("small.tickline");
};

// Each object of a list in the JSON, as these of its values joined by spaces. With no list, the
// whole.
std::vector<std::string> json_rows(const std::string& json, const std::string& list,
                                   const std::vector<std::string>& keys);

// Status 2, nothing on stdout, and one line on stderr that holds each of the parts.
void expect_refusal(const RunResult& result, const std::vector<std::string>& parts);

}  // namespace tickline::test
