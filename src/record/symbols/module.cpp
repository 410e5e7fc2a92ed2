#include "record/symbols/module.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tickline::record {
namespace {

constexpr std::size_t kMaxKeptAnswers = 1 << 16;

template <typename Value, typename Compute>
const Value& remember(std::unordered_map<std::uint64_t, Value>& answers, std::uint64_t key,
                      const Compute& compute) {
  if (const auto known = answers.find(key); known != answers.end()) return known->second;
  if (answers.size() >= kMaxKeptAnswers) answers.clear();
  return answers.emplace(key, compute()).first->second;
}

}  // namespace

bool is_anonymous(std::string_view path) {
  return path != kVdsoPath && (!path.starts_with('/') || path.starts_with("//") ||
                               path.starts_with("/memfd:") || path.starts_with("/dev/zero"));
}

Module::Tables::Tables(const ElfFile& file)
    : debug_file(file.open_debug_file()),
      functions(file, debug_file.get()),
      sources(file, debug_file.get()),
      function_starts(file.function_starts()) {}

Module::Module(std::string path, std::unique_ptr<ElfFile> file)
    : path_(std::move(path)), name_(path_.substr(path_.rfind('/') + 1)), file_(std::move(file)) {}

std::optional<std::uint64_t> Module::address_of(std::uint64_t file_offset) const {
  return file_ ? file_->address_of(file_offset) : std::nullopt;
}

Module::Tables& Module::tables() {
  return tables_ ? *tables_ : tables_.emplace(*file_);
}

const FrameRule* Module::rule_at(std::uint64_t file_offset) {
  const std::optional<FrameRule>& rule = remember(rules_, file_offset, [&] {
    const std::optional<std::uint64_t> address = address_of(file_offset);
    return address ? find_rule(*address) : std::nullopt;
  });
  return rule ? &*rule : nullptr;
}

std::optional<FrameRule> Module::find_rule(std::uint64_t address) {
  if (!frames_) frames_.reset(dwarf_getcfi_elf(file_->get()));
  if (std::optional<FrameRule> rule = FrameRule::find(frames_.get(), address)) return rule;
  return FrameRule::find(tables().sources.frame_information(), address);
}

SymbolId Module::symbol_at(std::uint64_t file_offset, Sink& sink) {
  if (is_anonymous(path_)) {
    return remember(symbols_by_start_, 0, [&] { return sink.add_symbol({"(generated code)"}); });
  }
  return remember(symbols_by_offset_, file_offset, [&] {
    const std::optional<std::uint64_t> address = address_of(file_offset);
    if (!file_ && symbols_by_offset_.empty()) {
      sink.add_warning({"module_unreadable",
                        path_ + " is gone, changed or unreadable, so its functions have no names",
                        1});
    }
    if (!address) return sink.add_symbol({name_by_offset(file_offset), name_});
    const std::uint64_t start = start_of_function(*address);
    return remember(symbols_by_start_, start,
                    [&] { return sink.add_symbol(symbol_starting_at(start)); });
  });
}

// A stripped function still has unwinding information, which tells where it starts.
std::uint64_t Module::start_of_function(std::uint64_t address) {
  if (const FunctionTable::Function* function = tables().functions.find(address))
    return function->start;
  const std::vector<std::uint64_t>& starts = tables().function_starts;
  const auto next = std::upper_bound(starts.begin(), starts.end(), address);
  return next != starts.begin() && find_rule(address) ? *std::prev(next) : address;
}

Symbol Module::symbol_starting_at(std::uint64_t start) {
  const FunctionTable::Function* function = tables().functions.find(start);
  const SourcePlace place = tables().sources.opening_of(start);
  return {function != nullptr ? demangle(function->name) : name_by_offset(start), name_, place.file,
          place.line};
}

const std::string& Module::describe(std::uint64_t address) {
  return remember(descriptions_, address, [&] {
    if (!file_) return name_by_offset(address);
    std::vector<SourcePlace> places = tables().sources.places_at(address);
    if (const FunctionTable::Function* function = tables().functions.find(address))
      places.back().function = demangle(function->name);
    std::string text;
    for (const SourcePlace& place : places) {
      if (!text.empty()) text += '\n';
      text += place.function.empty() ? name_by_offset(address) : place.function;
      if (!place.file.empty()) {
        text += fmt::format(" ({}:{})", place.file, place.line);
      } else if (!place.function.empty()) {
        text += fmt::format(" ({})", name_by_offset(address));
      }
    }
    return text;
  });
}

Symbol Module::function_at(std::uint64_t address) {
  if (!file_) return {name_by_offset(address), name_};
  return symbol_starting_at(start_of_function(address));
}

std::string Module::variable_at(std::uint64_t address) {
  if (!file_) return name_by_offset(address);
  if (!variables_)
    variables_.emplace(*file_, tables().debug_file.get(), FunctionTable::Of::kVariables);
  const FunctionTable::Function* variable = variables_->find(address);
  if (variable == nullptr) return name_by_offset(address);
  const std::uint64_t offset = address - variable->start;
  return demangle(variable->name) + (offset != 0 ? fmt::format("+{:#x}", offset) : "");
}

std::string Module::name_by_offset(std::uint64_t offset) const {
  return fmt::format("{}+{:#x}", name_, offset);
}

}  // namespace tickline::record
