#pragma once

#include "store/write/intern_cache.hpp"
#include "store/write/ledger.hpp"

namespace tickline::store {

// Writes symbols, and call stacks as a tree of them. Ids count from 1.
class StackWriter {
 public:
  StackWriter(Database& database, Ledger& ledger) : database_(database), ledger_(ledger) {}

  SymbolId add_symbol(const Symbol& symbol);
  StackId add_stack(StackId caller, SymbolId callee);

 private:
  static constexpr std::size_t kCacheBytes = 16 << 20;

  Database& database_;
  Ledger& ledger_;
  InternCache symbol_ids_{kCacheBytes};
  InternCache stack_ids_{kCacheBytes};
  std::uint32_t last_symbol_ = 0;
  std::uint32_t last_stack_ = 0;
};

}  // namespace tickline::store
