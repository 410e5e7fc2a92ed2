#include "cli/recording/auto_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace tickline::cli {
namespace {

std::vector<std::string> stored_words(const Arguments& arguments) {
  constexpr std::array<std::string_view, 4> kWords{"query", "headers", "body", "arguments"};
  std::vector<std::string> words;
  for (const std::string& list : arguments.texts("auto-store")) {
    std::istringstream items(list + ',');
    for (std::string word; std::getline(items, word, ',');) {
      if (std::ranges::find(kWords, word) == kWords.end())
        arguments.reject("auto-store", "a list of query, headers, body and arguments");
      words.push_back(word);
    }
  }
  return words;
}

}  // namespace

std::vector<Option> auto_options() {
  return {
      {Option::Kind::kFlag, "auto", "",
       "Instrument it as it is: threads, locks, files, frames, HTTP and databases"},
      {Option::Kind::kValues, "auto-store", "WHAT",
       "Also store each request's query, headers or body, or each command's arguments"},
      {Option::Kind::kValues, "functions", "PATTERN",
       "Of a program built with -finstrument-functions, keep only these"},
      {Option::Kind::kValues, "skip-functions", "PATTERN", "Leave these out; what they call stays"},
      {Option::Kind::kValue, "function-depth", "N", "Leave out calls that are deeper"},
      {Option::Kind::kValue, "function-min", "TIME", "Leave out calls that are shorter"}};
}

std::optional<record::AutoOptions> to_auto_options(const Arguments& arguments) {
  if (!arguments.has("auto")) {
    for (const Option& option : auto_options()) {
      if (arguments.has(option.name))
        throw reports::UsageError(fmt::format("--{} needs --auto", option.name));
    }
    return std::nullopt;
  }
  const std::optional<std::int64_t> depth = arguments.count("function-depth");
  if (depth && (*depth < 1 || *depth > 65535))
    arguments.reject("function-depth", "a number from 1 to 65535");
  return record::AutoOptions{stored_words(arguments),
                             depth.value_or(0),
                             {arguments.texts("functions"), arguments.texts("skip-functions"),
                              arguments.duration("function-min").value_or(0)}};
}

}  // namespace tickline::cli
