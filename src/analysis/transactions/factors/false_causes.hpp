#pragma once

// Attributes that go with the delay without causing it. Numbers alone cannot always tell: a flag
// for "slow" and a cache miss may mark the same transactions. So the key's words count too.

#include <string_view>

#include "analysis/transactions/factors/column.hpp"

namespace tickline::analysis {

// What the words of a key, as in `http.responseTime_ms`, say about it.
struct KeyMeaning {
  explicit KeyMeaning(std::string_view key);

  bool is_identifier = false;
  bool is_timestamp = false;
  bool is_duration = false;
  bool is_verdict = false;  // Such as `slow`.
  bool is_class = false;    // Such as `bucket`.
  bool is_input = false;    // A size, a version or a setting: the delay cannot have made it.
};

// Its values repeat too rarely to be compared.
bool is_identifier(const Column& column, const KeyMeaning& meaning);

// A timestamp or a counter.
bool follows_time(const Column& column, const KeyMeaning& meaning);

// It was computed from the delay, or from the duration of its step.
bool restates_duration(const Column& column, const KeyMeaning& meaning);

}  // namespace tickline::analysis
