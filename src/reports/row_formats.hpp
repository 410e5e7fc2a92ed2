#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sql/value.hpp"

namespace tickline::reports {

// Turns rows into text as they come, appending to a string that the caller may empty at any time.
class RowFormat {
 public:
  enum class Kind { kTable, kCsv, kJson };

  static std::unique_ptr<RowFormat> create(Kind kind, const std::vector<std::string>& columns,
                                           std::string& out);
  virtual ~RowFormat() = default;

  virtual void add_row(std::span<const sql::Value> row) = 0;
  virtual void finish() {}
};

}  // namespace tickline::reports
