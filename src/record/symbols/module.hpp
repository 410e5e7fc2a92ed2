#pragma once

#include <unordered_map>

#include "model/sink.hpp"
#include "record/symbols/frame_rule.hpp"
#include "record/symbols/function_table.hpp"
#include "record/symbols/source_map.hpp"

namespace tickline::record {

inline constexpr std::string_view kVdsoPath = "[vdso]";

// Whether it is the kernel's name for memory that has no file, such as that of a JIT compiler.
bool is_anonymous(std::string_view path);

// A program or a library. It reads each table when that is first needed, and keeps its answers.
// An address is one that the file's symbols use.
class Module {
 public:
  // Without a file it has no names and no rules.
  Module(std::string path, std::unique_ptr<ElfFile> file);

  // Null if there is none. Valid until the next call.
  const FrameRule* rule_at(std::uint64_t file_offset);
  // The function that holds this byte. A module serves one sink.
  SymbolId symbol_at(std::uint64_t file_offset, Sink& sink);
  // "function (file:line)", or as much as is known; a line more for each inlined function.
  const std::string& describe(std::uint64_t address);
  Symbol function_at(std::uint64_t address);
  // "queue", "queue+0x28" inside it, or "module+0xoffset".
  std::string variable_at(std::uint64_t address);

 private:
  struct Tables {
    explicit Tables(const ElfFile& file);

    std::unique_ptr<ElfFile> debug_file;
    FunctionTable functions;
    SourceMap sources;
    std::vector<std::uint64_t> function_starts;
  };
  struct EndFrames {
    void operator()(Dwarf_CFI* frames) const { dwarf_cfi_end(frames); }
  };

  std::optional<std::uint64_t> address_of(std::uint64_t file_offset) const;
  Tables& tables();
  std::optional<FrameRule> find_rule(std::uint64_t address);
  std::uint64_t start_of_function(std::uint64_t address);
  Symbol symbol_starting_at(std::uint64_t start);
  std::string name_by_offset(std::uint64_t offset) const;

  std::string path_;
  std::string name_;
  std::unique_ptr<ElfFile> file_;
  std::unique_ptr<Dwarf_CFI, EndFrames> frames_;
  std::optional<Tables> tables_;
  std::optional<FunctionTable> variables_;
  std::unordered_map<std::uint64_t, std::optional<FrameRule>> rules_;  // By offset.
  std::unordered_map<std::uint64_t, SymbolId> symbols_by_offset_;
  std::unordered_map<std::uint64_t, SymbolId> symbols_by_start_;
  std::unordered_map<std::uint64_t, std::string> descriptions_;  // By address.
};

}  // namespace tickline::record
