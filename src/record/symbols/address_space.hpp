#pragma once

#include <cstdint>
#include <map>
#include <memory>

namespace tickline::record {

class Module;

// Where a process has mapped its code.
class AddressSpace {
 public:
  struct Mapping {
    std::uint64_t end = 0;
    std::uint64_t file_offset = 0;
    std::shared_ptr<Module> module;
  };
  struct Place {
    Module* module = nullptr;  // Null if nothing is mapped there.
    std::uint64_t file_offset = 0;
  };

  // It replaces what it overlaps: the kernel does not tell of unmapping.
  void map(std::uint64_t start, Mapping mapping);
  Place find(std::uint64_t address) const;

 private:
  void split_at(std::uint64_t address);

  std::map<std::uint64_t, Mapping> mappings_;  // By start.
};

}  // namespace tickline::record
