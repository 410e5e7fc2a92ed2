#pragma once

#include <unordered_map>
#include <vector>

#include "store/reader.hpp"

namespace tickline::store {

// Looks up call stacks and their symbols, and remembers them for as long as it lives.
class Stacks {
 public:
  struct Node {
    StackId caller{};  // Always a lower id.
    SymbolId symbol{};
  };

  explicit Stacks(Reader& reader) : reader_(reader) {}

  // Its innermost function. The stack must not be kNoStack.
  Node node(StackId stack);
  // Outermost first.
  std::vector<SymbolId> symbols(StackId stack);
  const Symbol& operator[](SymbolId id);

 private:
  Reader& reader_;
  std::unordered_map<StackId, Node> nodes_;
  std::unordered_map<SymbolId, Symbol> symbols_;
};

}  // namespace tickline::store
