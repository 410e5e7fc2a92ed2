#include "store/read/stacks.hpp"

#include <algorithm>

#include "model/utf8.hpp"

namespace tickline::store {

Stacks::Node Stacks::node(StackId stack) {
  if (const auto known = nodes_.find(stack); known != nodes_.end()) return known->second;
  Rows row =
      reader_.database().query("SELECT caller_id, symbol_id FROM stacks WHERE id = ?", stack);
  expect_intact(row.next() && row.get<StackId>(0) < stack, "a call stack is missing");
  return nodes_[stack] = {row.get<StackId>(0), row.get<SymbolId>(1)};
}

std::vector<SymbolId> Stacks::symbols(StackId stack) {
  std::vector<SymbolId> found;
  while (stack != kNoStack) {
    const Node innermost = node(stack);
    found.push_back(innermost.symbol);
    stack = innermost.caller;
  }
  std::reverse(found.begin(), found.end());
  return found;
}

const Symbol& Stacks::operator[](SymbolId id) {
  if (const auto known = symbols_.find(id); known != symbols_.end()) return known->second;
  Rows row =
      reader_.database().query("SELECT function, module, file, line FROM symbols WHERE id = ?", id);
  expect_intact(row.next(), "a symbol is missing");
  return symbols_[id] = {repair_utf8(row.text(0)), repair_utf8(row.text(1)),
                         repair_utf8(row.text(2)), row.get<std::uint32_t>(3)};
}

}  // namespace tickline::store
