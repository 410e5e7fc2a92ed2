#include "store/write/stack_writer.hpp"

#include <array>

namespace tickline::store {

SymbolId StackWriter::add_symbol(const Symbol& symbol) {
  const std::string key = symbol.function + '\0' + symbol.module + '\0' + symbol.file + '\0' +
                          std::to_string(symbol.line);
  if (const std::uint32_t known = symbol_ids_.find(key)) return SymbolId{known};
  database_.run("INSERT INTO symbols VALUES(?, ?, ?, ?, ?)", ++last_symbol_,
                ledger_.clean(symbol.function), ledger_.clean(symbol.module),
                ledger_.clean(symbol.file), symbol.line);
  symbol_ids_.add(key, last_symbol_);
  return SymbolId{last_symbol_};
}

StackId StackWriter::add_stack(StackId caller, SymbolId callee) {
  const std::array ids{raw(caller), raw(callee)};
  const std::string_view key(reinterpret_cast<const char*>(ids.data()), sizeof ids);
  if (const std::uint32_t known = stack_ids_.find(key)) return StackId{known};
  database_.run("INSERT INTO stacks VALUES(?, ?, ?)", ++last_stack_, caller, callee);
  stack_ids_.add(key, last_stack_);
  return StackId{last_stack_};
}

}  // namespace tickline::store
