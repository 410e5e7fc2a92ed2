#pragma once

// Which attributes explain why delays vary. docs/transactions.md gives the rules.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/transactions/factors/sample.hpp"

namespace tickline::analysis {

struct Factor {
  std::string key;
  std::string value;      // The slow one.
  std::string condition;  // Selects the transactions that have it.
  double variance_explained = 0;
  bool is_numeric = false;      // The value is a bound.
  std::optional<LabelId> step;  // None if steps of several labels carry it.
  std::int64_t count = 0;       // With the slow value; an estimate if the group was sampled.
  Nanos slow_mean_ns = 0;
  Nanos other_mean_ns = 0;
};

// An attribute that goes with the delay, or would seem to, without being a cause.
struct SetAside {
  enum class Reason { kIdentifier, kRestatesDuration, kFollowsTime, kComesWith };

  std::string key;
  Reason reason = Reason::kIdentifier;
  std::optional<std::string> other_key;  // The factor that brings about its step.
};

struct AttributeSummary {
  struct Value {
    std::string text;
    std::int64_t count = 0;
  };

  std::string key;
  std::int64_t count = 0;  // Of sampled transactions, as are the values'.
  std::int64_t distinct = 0;
  std::vector<Value> values;  // The most common.
};

struct Factors {
  std::size_t sampled = 0;
  std::vector<Factor> ranked;  // The strongest first, one for each key.
  std::vector<SetAside> set_aside;
  std::vector<AttributeSummary> attributes;  // By key.
};

// The sample must be in order of start.
Factors find_factors(std::span<const SampledTransaction> sample, const KeyTable& keys);

}  // namespace tickline::analysis
