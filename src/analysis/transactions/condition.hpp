#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/transactions/transaction.hpp"

namespace tickline::analysis {

// A test of the attributes of a transaction's steps.
class Condition {
 public:
  // `key=value`, `key>number` (also >=, <, <=) and `key` hold if any step says so; `key!=value`
  // and `!key` if none has that. In a key, a backslash quotes the next character.
  static std::optional<Condition> parse(std::string_view text);

  bool holds_for(const Transaction& transaction) const;

 private:
  enum class Test { kPresent, kEqual, kLess, kAtMost, kGreater, kAtLeast };

  bool holds_for(const store::StepAttribute& attribute) const;

  std::string key_;
  std::string value_;
  std::optional<std::int64_t> integer_;  // The value, if it is one.
  std::optional<double> number_;
  Test test_ = Test::kPresent;
  bool is_negated_ = false;
};

// The key as a condition has to spell it.
std::string quoted_key(std::string_view key);

// As users write it. `text` is for values of that type.
std::string value_text(store::StepAttribute::Type type, std::int64_t bits, std::string_view text);
// If it is a finite number, or text that spells one.
std::optional<double> value_number(store::StepAttribute::Type type, std::int64_t bits,
                                   std::string_view text);

}  // namespace tickline::analysis
