#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/time.hpp"

namespace tickline::reports {

// Declares an option once, for the command line and for HTTP.
struct Option {
  enum class Kind {
    kFlag,
    kValue,
    kValues,       // May be repeated.
    kPositional,   // Required.
    kPositionals,  // One or more.
  };

  Kind kind;
  std::string_view name;  // Without dashes.
  std::string_view value_name;
  std::string_view help;
  char short_name = 0;
};

// The options were wrong in a way that the command's help explains.
class UsageError : public RequestError {
 public:
  using RequestError::RequestError;
};

// The options that a user gave. A getter throws UsageError if the value does not parse.
class Arguments {
 public:
  void add(const std::string& name, std::string value) {
    values_[name].push_back(std::move(value));
  }

  bool has(std::string_view name) const { return values_.find(name) != values_.end(); }
  std::vector<std::string> texts(std::string_view name) const;
  std::optional<std::string> text(std::string_view name) const;
  std::optional<Nanos> duration(std::string_view name) const;
  std::optional<std::int64_t> size_bytes(std::string_view name) const;
  // Not negative.
  std::optional<std::int64_t> count(std::string_view name) const;
  // `2.5%` or `2.5`, as a fraction.
  std::optional<double> share(std::string_view name) const;

  // The first choice is the default.
  template <typename Value>
  Value choice(std::string_view name,
               std::initializer_list<std::pair<std::string_view, Value>> choices) const {
    std::vector<std::string_view> words;
    words.reserve(choices.size());
    for (const auto& entry : choices) words.push_back(entry.first);
    return choices.begin()[position_among(name, words)].second;
  }

  [[noreturn]] void reject(std::string_view name, std::string_view expected) const;

 private:
  std::size_t position_among(std::string_view name,
                             const std::vector<std::string_view>& words) const;

  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

}  // namespace tickline::reports
