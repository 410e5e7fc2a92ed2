#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/child_process.hpp"

namespace tickline::test {

inline constexpr std::size_t kMiB = 1 << 20;

// The cap counts all private memory that is writable, touched or not. A sanitizer reserves
// terabytes of that, so under one there is no cap.
RunOptions under_cap(std::size_t cap_bytes);

// Runs the real command under a cap, with its output and its temporary files in one folder.
class Capped : public testing::Test {
 protected:
  RunResult tickline(const std::vector<std::string>& arguments, std::size_t cap_bytes) const;
  // The one line of the refusal, without the file's name. Nothing may be left behind.
  std::string refusal_of(std::string_view trace, std::size_t cap_bytes = 256 * kMiB) const;
  // What `tickline info` says of the import.
  nlohmann::json import(std::string_view trace, std::size_t cap_bytes = 256 * kMiB) const;
  nlohmann::json info() const;
  // 0 if there is none.
  static std::int64_t count_of_warning(const nlohmann::json& info, std::string_view code);

  TempFolder inputs_;
  TempFolder outputs_;
  const std::string capture_ = outputs_.file("out.tickline");
};

}  // namespace tickline::test
