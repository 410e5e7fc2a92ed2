#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/go/tables.hpp"
#include "model/sink.hpp"

namespace tickline::formats::go {

// A site, and its name for as long as Names lives.
struct Named {
  SiteId site{};
  std::string_view name;
};

// Turns the strings and stacks of each generation into sites and stacks that outlive it.
class Names {
 public:
  explicit Names(Sink& sink) : sink_(sink) {}

  void begin_generation(const Tables& tables);
  std::string_view text(std::size_t string) const { return tables_->string(string); }

  Named of_runtime(std::string_view name, SiteRole role);
  // The function at the bottom of the stack.
  Named of_goroutine(std::size_t stack);
  // Of a region or a task, which begins at the top of the stack.
  Named of_annotation(std::size_t name, std::size_t stack);
  // The same text gives the same address. It is empty past the limit.
  std::string_view lasting_text(std::size_t string);
  StackId stack(std::size_t stack);

  // Whether this stands in for the names past the limit.
  bool is_other(const Named& named) const { return named.site == other_site_; }

 private:
  Named intern(const Site& site);

  Sink& sink_;
  std::unordered_map<std::string, std::optional<SiteId>> known_;
  std::size_t known_bytes_ = 0;
  std::optional<SiteId> other_site_;

  // By the indexes of this generation.
  const Tables* tables_ = nullptr;
  std::vector<std::optional<Named>> goroutines_;
  std::unordered_map<std::uint64_t, Named> annotations_;
  std::vector<std::string_view> texts_;
  std::vector<StackId> stacks_;
};

}  // namespace tickline::formats::go
