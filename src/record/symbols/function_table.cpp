#include "record/symbols/function_table.hpp"

#include <cxxabi.h>
#include <gelf.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace tickline::record {

std::string demangle(std::string_view name) {
  std::string plain(name.substr(0, name.find('@')));  // Without its version.
  if (!plain.starts_with("_Z")) return plain;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(plain.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : plain;
}

FunctionTable::FunctionTable(const ElfFile& file, const ElfFile* debug_file, Of kind) {
  add_symbols(file.get(), kind);
  if (debug_file != nullptr) add_symbols(debug_file->get(), kind);
  // Of a function's several names, the one that callers write comes first.
  const auto order = [](const Function& function) {
    return std::tuple(function.start, function.size_bytes == 0, function.is_local,
                      function.name.find_first_not_of('_'), function.name.size(), function.name);
  };
  std::sort(functions_.begin(), functions_.end(),
            [&](const Function& a, const Function& b) { return order(a) < order(b); });
  functions_.erase(
      std::unique(functions_.begin(), functions_.end(),
                  [](const Function& a, const Function& b) { return a.start == b.start; }),
      functions_.end());
}

void FunctionTable::add_symbols(Elf* elf, Of kind) {
  const int type = kind == Of::kFunctions ? STT_FUNC : STT_OBJECT;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr) continue;
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) continue;
    Elf_Data* data = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
      if (GELF_ST_TYPE(symbol.st_info) != type || symbol.st_shndx == SHN_UNDEF) continue;
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      if (name == nullptr || name[0] == '\0' || name[0] == '@') continue;
      functions_.push_back(
          {symbol.st_value, symbol.st_size, name, GELF_ST_BIND(symbol.st_info) == STB_LOCAL});
    }
  }
}

const FunctionTable::Function* FunctionTable::find(std::uint64_t address) const {
  const auto next = std::partition_point(functions_.begin(), functions_.end(),
                                         [&](const Function& at) { return at.start <= address; });
  if (next == functions_.begin()) return nullptr;
  const Function& function = *std::prev(next);
  return address - function.start < std::max<std::uint64_t>(function.size_bytes, 1) ? &function
                                                                                    : nullptr;
}

}  // namespace tickline::record
