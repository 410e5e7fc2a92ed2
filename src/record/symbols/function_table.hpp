#pragma once

#include <string>
#include <vector>

#include "record/symbols/elf_file.hpp"

namespace tickline::record {

// The name as it is if it is not one of C++.
std::string demangle(std::string_view name);

// The functions, or the variables, in a module's symbol tables. The files must outlive it.
class FunctionTable {
 public:
  struct Function {
    std::uint64_t start = 0;
    std::uint64_t size_bytes = 0;
    std::string_view name;
    bool is_local = false;
  };

  enum class Of : std::uint8_t { kFunctions, kVariables };

  // The debug file may be null.
  FunctionTable(const ElfFile& file, const ElfFile* debug_file, Of kind = Of::kFunctions);

  // Null if no function holds the address.
  const Function* find(std::uint64_t address) const;

 private:
  void add_symbols(Elf* elf, Of kind);

  std::vector<Function> functions_;  // By start.
};

}  // namespace tickline::record
