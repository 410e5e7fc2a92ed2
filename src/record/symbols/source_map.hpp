#pragma once

#include <elfutils/libdw.h>

#include <string>
#include <vector>

#include "record/symbols/elf_file.hpp"

namespace tickline::record {

struct SourcePlace {
  std::string function;
  std::string file;  // Empty if it is not known.
  std::uint32_t line = 0;
};

// A module's DWARF. Without any, it knows nothing. The files must outlive it.
class SourceMap {
 public:
  // The debug file may be null.
  SourceMap(const ElfFile& file, const ElfFile* debug_file);

  // Where the function that starts at this address opens. It gives no name.
  SourcePlace opening_of(std::uint64_t start) const;
  // The functions that were inlined at this address, innermost first, and then, without a name, the
  // one that holds them.
  std::vector<SourcePlace> places_at(std::uint64_t address) const;
  // Of .debug_frame, or null.
  Dwarf_CFI* frame_information() const { return dwarf_getcfi(dwarf_.get()); }

 private:
  struct UnitRange {
    std::uint64_t start;
    std::uint64_t end;
    Dwarf_Die unit;
  };
  struct End {
    void operator()(Dwarf* dwarf) const { dwarf_end(dwarf); }
  };

  std::optional<Dwarf_Die> unit_at(std::uint64_t address) const;

  std::unique_ptr<Dwarf, End> dwarf_;
  std::vector<UnitRange> ranges_;  // By start.
};

}  // namespace tickline::record
