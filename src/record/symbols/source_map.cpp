#include "record/symbols/source_map.hpp"

#include <dwarf.h>

#include <algorithm>

#include "record/symbols/function_table.hpp"

namespace tickline::record {
namespace {

constexpr int kMaxScopeDepth = 256;

SourcePlace place_of(Dwarf_Line* row) {
  const char* file = dwarf_linesrc(row, nullptr, nullptr);
  int line = 0;
  if (file == nullptr || dwarf_lineno(row, &line) != 0) return {};
  return {"", file, static_cast<std::uint32_t>(line)};
}

std::uint64_t address_of(Dwarf_Line* row) {
  Dwarf_Addr address = 0;
  dwarf_lineaddr(row, &address);
  return address;
}

std::string name_of(Dwarf_Die& function) {
  for (const unsigned key : {DW_AT_linkage_name, DW_AT_name}) {
    Dwarf_Attribute attribute;
    if (const char* name = dwarf_formstring(dwarf_attr_integrate(&function, key, &attribute)))
      return demangle(name);
  }
  return "(inlined)";
}

SourcePlace call_site(Dwarf_Die& unit, Dwarf_Die& inlined) {
  Dwarf_Attribute attribute;
  Dwarf_Word file_index = 0;
  Dwarf_Word line = 0;
  Dwarf_Files* files = nullptr;
  if (dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_file, &attribute), &file_index) != 0 ||
      dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_line, &attribute), &line) != 0 ||
      dwarf_getsrcfiles(&unit, &files, nullptr) != 0) {
    return {};
  }
  const char* file = dwarf_filesrc(files, file_index, nullptr, nullptr);
  return {"", file != nullptr ? file : "", static_cast<std::uint32_t>(line)};
}

// Adds them innermost first, and returns whether a scope below this one has the address.
// dwarf_getscopes() would not look into a namespace, where Clang puts a function's code.
bool find_inlined_calls(Dwarf_Die& scope, std::uint64_t address, int depth,
                        std::vector<Dwarf_Die>& calls) {
  Dwarf_Die child;
  if (depth == kMaxScopeDepth || dwarf_child(&scope, &child) != 0) return false;
  do {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_namespace) {
      if (find_inlined_calls(child, address, depth + 1, calls)) return true;
    } else if (dwarf_haspc(&child, address) > 0) {
      find_inlined_calls(child, address, depth + 1, calls);
      if (tag == DW_TAG_inlined_subroutine) calls.push_back(child);
      return true;
    }
  } while (dwarf_siblingof(&child, &child) == 0);
  return false;
}

}  // namespace

SourceMap::SourceMap(const ElfFile& file, const ElfFile* debug_file)
    : dwarf_(dwarf_begin_elf((debug_file != nullptr ? *debug_file : file).get(), DWARF_C_READ,
                             nullptr)) {
  // libdw's own index is .debug_aranges, which Clang does not write.
  Dwarf_CU* cursor = nullptr;
  Dwarf_Die unit;
  while (dwarf_ &&
         dwarf_get_units(dwarf_.get(), cursor, &cursor, nullptr, nullptr, &unit, nullptr) == 0) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &start, &end)) > 0;) {
      if (start != 0) ranges_.push_back({start, end, unit});  // At 0 is what the linker discarded.
    }
  }
  std::stable_sort(ranges_.begin(), ranges_.end(),
                   [](const UnitRange& a, const UnitRange& b) { return a.start < b.start; });
}

std::optional<Dwarf_Die> SourceMap::unit_at(std::uint64_t address) const {
  const auto next = std::partition_point(ranges_.begin(), ranges_.end(),
                                         [&](const UnitRange& at) { return at.start <= address; });
  if (next == ranges_.begin() || address >= std::prev(next)->end) return std::nullopt;
  return std::prev(next)->unit;
}

// Several rows can have the address. The later ones are of the body, or of what it inlines.
SourcePlace SourceMap::opening_of(std::uint64_t start) const {
  std::optional<Dwarf_Die> unit = unit_at(start);
  Dwarf_Lines* rows = nullptr;
  std::size_t count = 0;
  if (!unit || dwarf_getsrclines(&*unit, &rows, &count) != 0) return {};
  std::size_t first = 0;
  for (std::size_t end = count; first < end;) {
    const std::size_t middle = (first + end) / 2;
    if (address_of(dwarf_onesrcline(rows, middle)) < start) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  for (; first < count && address_of(dwarf_onesrcline(rows, first)) == start; ++first) {
    Dwarf_Line* row = dwarf_onesrcline(rows, first);
    bool ends_sequence = false;
    bool is_statement = false;
    dwarf_lineendsequence(row, &ends_sequence);
    dwarf_linebeginstatement(row, &is_statement);
    if (is_statement && !ends_sequence) return place_of(row);
  }
  return {};
}

std::vector<SourcePlace> SourceMap::places_at(std::uint64_t address) const {
  std::optional<Dwarf_Die> unit = unit_at(address);
  if (!unit) return {SourcePlace{}};
  std::vector places{place_of(dwarf_getsrc_die(&*unit, address))};

  std::vector<Dwarf_Die> calls;
  find_inlined_calls(*unit, address, 0, calls);
  for (Dwarf_Die& call : calls) {
    places.back().function = name_of(call);
    places.push_back(call_site(*unit, call));
  }
  return places;
}

}  // namespace tickline::record
