#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/definitions.hpp"

namespace tickline::reports {

// How a limit is written.
enum class Quantity {
  kDuration,  // "16.6ms"
  kSize,      // "64MiB", or a number of bytes.
  kCount,     // A whole number.
  kNumber,    // Any number.
  kShare,     // "10%"
  kAny,       // A number, a duration, a size or a percentage.
};

struct Limit {
  std::string key;
  std::uint32_t line = 0;
  double value = 0;
  PlotUnit unit = PlotUnit::kNumber;
  bool is_floor = false;               // Else the value is the most that is allowed.
  std::int64_t parts_per_million = 0;  // Of a percentile.

  bool allows(double measured) const { return is_floor ? measured >= value : measured <= value; }
};

// One table of a budgets file. A key counts as known once somebody has asked for it. What is wrong
// is thrown as an Error that names the file and the line.
class BudgetTable {
 public:
  struct Entry {
    std::string key;
    std::uint32_t line = 0;
    // None: another type.
    std::variant<std::monostate, std::string, std::int64_t, double, bool> value;
    std::string spelling;  // For errors.
  };

  BudgetTable(std::string file, std::string kind, std::uint32_t line, std::vector<Entry> entries)
      : file_(std::move(file)), kind_(std::move(kind)), line_(line), entries_(std::move(entries)) {}

  const std::string& kind() const { return kind_; }  // Empty at the top of the file.
  std::uint32_t line() const { return line_; }

  bool flag(const std::string& key);
  std::optional<std::string> text(const std::string& key);
  std::optional<std::int64_t> whole_number(const std::string& key);
  std::optional<Nanos> duration(const std::string& key);
  std::optional<Limit> limit(const std::string& key, Quantity quantity);
  std::optional<Limit> floor(const std::string& key, Quantity quantity);
  // Those of `prefix` and p50, p99, p99_9 and so on.
  std::vector<Limit> percentile_limits(const std::string& prefix, Quantity quantity);

  bool has_limits() const { return has_limits_; }
  void expect_no_other_keys() const;
  // At the key's line, or else the table's.
  [[noreturn]] void fail(const std::string& cause, const std::string& key = {}) const;

 private:
  const Entry* ask(const std::string& key);
  Limit to_limit(const Entry& entry, Quantity quantity);
  [[noreturn]] void reject(const Entry& entry, const char* expected) const;

  std::string file_;
  std::string kind_;
  std::uint32_t line_;
  std::vector<Entry> entries_;
  std::vector<std::string> known_keys_;
  std::vector<std::string> percentile_prefixes_;
  bool has_limits_ = false;
};

}  // namespace tickline::reports
