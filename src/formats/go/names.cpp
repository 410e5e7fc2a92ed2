#include "formats/go/names.hpp"

#include <fmt/core.h>

#include "formats/go/limits.hpp"

namespace tickline::formats::go {
namespace {

constexpr std::string_view kOtherNames = "(other names)";
constexpr std::size_t kBytesPerEntry = 96;

}  // namespace

void Names::begin_generation(const Tables& tables) {
  tables_ = &tables;
  goroutines_.assign(tables.stack_count(), std::nullopt);
  annotations_.clear();
  texts_.assign(tables.string_count(), {});
  stacks_.assign(tables.stack_count(), kNoStack);
}

Named Names::intern(const Site& site) {
  std::string key = fmt::format("{}{}{}:{}:{}:{}", site.name, '\0', site.file, site.line,
                                site.category, raw(site.role));
  auto found = known_.find(key);
  if (found == known_.end() || !found->second) {
    if (known_bytes_ > kMaxNameBytes) {
      if (!other_site_) other_site_ = sink_.add_site({.name = std::string(kOtherNames)});
      sink_.add_warning({"too_many_names",
                         "The Go trace has too many names, so the later ones count as (other "
                         "names). A region keeps its own as its label, a task as an attribute",
                         1});
      return {*other_site_, kOtherNames};
    }
    known_bytes_ += key.size() + kBytesPerEntry;
    found = known_.insert_or_assign(std::move(key), sink_.add_site(site)).first;
  }
  return {*found->second, std::string_view(found->first).substr(0, site.name.size())};
}

Named Names::of_runtime(std::string_view name, SiteRole role) {
  return intern({.name = std::string(name), .category = "runtime", .role = role});
}

Named Names::of_goroutine(std::size_t stack) {
  std::optional<Named>& known = goroutines_[stack];
  if (known) return *known;
  const StackFrame frame = stack == 0 ? StackFrame() : tables_->stack(stack).back();
  const std::string function(text(frame.function));
  known = intern({.name = function.empty() ? "(unknown function)" : function,
                  .category = "goroutine",
                  .file = std::string(text(frame.file)),
                  .function = function});
  return *known;
}

Named Names::of_annotation(std::size_t name, std::size_t stack) {
  const auto [entry, is_new] = annotations_.try_emplace(std::uint64_t{name} << 32 | stack);
  if (!is_new) return entry->second;
  const std::span<const StackFrame> frames = tables_->stack(stack);
  const StackFrame frame = frames.empty() ? StackFrame() : frames.front();
  return entry->second = intern({.name = std::string(text(name)),
                                 .file = std::string(text(frame.file)),
                                 .function = std::string(text(frame.function)),
                                 .line = frame.line});
}

std::string_view Names::lasting_text(std::size_t string) {
  std::string_view& known = texts_[string];
  if (!known.empty() || text(string).empty() || known_bytes_ > kMaxNameBytes) return known;
  const auto [entry, is_new] = known_.try_emplace(std::string(text(string)));
  if (is_new) known_bytes_ += entry->first.size() + kBytesPerEntry;
  return known = entry->first;
}

StackId Names::stack(std::size_t stack) {
  StackId& known = stacks_[stack];
  if (known != kNoStack) return known;
  const std::span<const StackFrame> frames = tables_->stack(stack);
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    const std::string_view function = text(frame->function);
    known = sink_.add_stack(
        known, sink_.add_symbol({.function = std::string(function.empty() ? "(unknown)" : function),
                                 .file = std::string(text(frame->file))}));
  }
  return known;
}

}  // namespace tickline::formats::go
