#include "analysis/transactions/condition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/parse.hpp"

namespace tickline::analysis {
namespace {

using Type = store::StepAttribute::Type;

constexpr std::string_view kOperatorCharacters = "=!<>";

}  // namespace

std::optional<Condition> Condition::parse(std::string_view text) {
  const auto take = [&text](std::string_view start) {
    const bool is_there = text.starts_with(start);
    if (is_there) text.remove_prefix(start.size());
    return is_there;
  };
  Condition condition;
  condition.is_negated_ = take("!");
  for (; !text.empty() && kOperatorCharacters.find(text[0]) == std::string_view::npos;
       text.remove_prefix(1)) {
    if (take("\\") && text.empty()) return std::nullopt;
    condition.key_ += text[0];
  }
  if (condition.key_.empty()) return std::nullopt;
  if (text.empty()) return condition;
  if (condition.is_negated_) return std::nullopt;

  condition.is_negated_ = take("!=");
  if (condition.is_negated_ || take("=")) {
    condition.test_ = Test::kEqual;
  } else if (take("<")) {
    condition.test_ = take("=") ? Test::kAtMost : Test::kLess;
  } else if (take(">")) {
    condition.test_ = take("=") ? Test::kAtLeast : Test::kGreater;
  }
  condition.value_ = text;
  condition.integer_ = parse_number<std::int64_t>(text);
  condition.number_ = value_number(Type::kText, 0, text);
  const bool is_order = condition.test_ > Test::kEqual;
  if (condition.test_ != Test::kEqual && !(is_order && condition.number_)) return std::nullopt;
  return condition;
}

bool Condition::holds_for(const Transaction& transaction) const {
  for (const PlacedStep& step : transaction.steps) {
    for (const store::StepAttribute& attribute : step.stored->attributes) {
      if (attribute.key->text == key_ && holds_for(attribute)) return !is_negated_;
    }
  }
  return is_negated_;
}

bool Condition::holds_for(const store::StepAttribute& attribute) const {
  if (test_ == Test::kPresent) return true;
  const std::string_view text = attribute.type == Type::kText ? attribute.text->text : "";
  if (test_ == Test::kEqual && attribute.type == Type::kText) return text == value_;
  const std::optional<double> number = value_number(attribute.type, attribute.bits, text);
  if (!number || !number_) {
    return test_ == Test::kEqual && value_text(attribute.type, attribute.bits, text) == value_;
  }
  // Integers beyond 2^53 would merge as doubles.
  const std::partial_ordering order = attribute.type == Type::kInteger && integer_
                                          ? attribute.bits <=> *integer_
                                          : *number <=> *number_;
  if (std::is_eq(order)) return test_ != Test::kLess && test_ != Test::kGreater;
  if (std::is_lt(order)) return test_ == Test::kLess || test_ == Test::kAtMost;
  return test_ == Test::kGreater || test_ == Test::kAtLeast;
}

std::string quoted_key(std::string_view key) {
  std::string quoted;
  for (const char character : key) {
    if (character == '\\' || kOperatorCharacters.find(character) != std::string_view::npos) {
      quoted += '\\';
    }
    quoted += character;
  }
  return quoted;
}

std::string value_text(Type type, std::int64_t bits, std::string_view text) {
  if (type == Type::kText) return std::string(text);
  if (type == Type::kBoolean) return bits != 0 ? "true" : "false";
  return type == Type::kReal ? fmt::to_string(std::bit_cast<double>(bits)) : fmt::to_string(bits);
}

std::optional<double> value_number(Type type, std::int64_t bits, std::string_view text) {
  if (type == Type::kInteger) return static_cast<double>(bits);
  if (type == Type::kBoolean) return std::nullopt;
  const std::optional<double> number =
      type == Type::kReal ? std::bit_cast<double>(bits) : parse_number<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace tickline::analysis
