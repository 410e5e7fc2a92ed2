#include "record/decode/lock_caller.hpp"

#include <charconv>

#include "context/auto_settings.h"
#include "record/symbols/module.hpp"

namespace tickline::record {
namespace {

// The name of a template starts with its result's type.
bool is_of_standard_library(std::string_view function) {
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < function.size() && (depth != 0 || function[at] != '('); ++at) {
    if (function[at] == '<') ++depth;
    if (function[at] == '>') --depth;
    if (function[at] == ' ' && depth == 0) start = at + 1;
  }
  const std::string_view name = function.substr(start);
  return name.starts_with("std::") || name.starts_with("__gthread_") ||
         name.starts_with("__gnu_cxx::");
}

}  // namespace

std::string name_lock_by_caller(std::string_view noun_and_calls, std::uint64_t call,
                                Module* module) {
  std::size_t mark = noun_and_calls.find(TL_AUTO_OUTER_CALL_MARK);
  std::string noun(noun_and_calls.substr(0, mark));
  if (module == nullptr) return noun;
  const std::string innermost = module->function_at(call).function;
  std::string function = innermost;
  while (is_of_standard_library(function)) {
    if (mark == std::string_view::npos) return noun.append(" in ").append(innermost);
    std::from_chars(noun_and_calls.data() + mark + 1, noun_and_calls.data() + noun_and_calls.size(),
                    call, 16);
    function = module->function_at(call).function;
    mark = noun_and_calls.find(TL_AUTO_OUTER_CALL_MARK, mark + 1);
  }
  return noun + " in " + function;
}

}  // namespace tickline::record
