#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/file.hpp"
#include "record/decode/function_filter.hpp"

namespace tickline::record {

// Those of `record --auto`.
struct AutoOptions {
  std::vector<std::string> stored;  // Words of TICKLINE_AUTO, such as "query".
  std::int64_t function_depth = 0;  // 0 is no limit.
  FunctionFilter functions;
};

// What makes a command load the library that instruments it.
class Preloading {
 public:
  // Throws an Error if the library is not installed beside this program.
  explicit Preloading(const AutoOptions& options);

  // Each is NAME=VALUE.
  const std::vector<std::string>& environment() const { return environment_; }

 private:
  FileDescriptor folder_;
  std::vector<std::string> environment_;
};

// A sentence, if the dynamic linker will not load it into this program.
std::optional<std::string> why_not_preloaded(const std::string& program);

}  // namespace tickline::record
