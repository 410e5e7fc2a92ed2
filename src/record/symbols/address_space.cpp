#include "record/symbols/address_space.hpp"

namespace tickline::record {

void AddressSpace::map(std::uint64_t start, Mapping mapping) {
  if (mapping.end <= start) return;
  split_at(start);
  split_at(mapping.end);
  mappings_.erase(mappings_.lower_bound(start), mappings_.lower_bound(mapping.end));
  mappings_.emplace(start, std::move(mapping));
}

AddressSpace::Place AddressSpace::find(std::uint64_t address) const {
  const auto next = mappings_.upper_bound(address);
  if (next == mappings_.begin()) return {};
  const auto& [start, mapping] = *std::prev(next);
  if (address >= mapping.end) return {};
  return {mapping.module.get(), mapping.file_offset + (address - start)};
}

void AddressSpace::split_at(std::uint64_t address) {
  const auto next = mappings_.lower_bound(address);
  if (next == mappings_.begin()) return;
  auto& [start, mapping] = *std::prev(next);
  if (mapping.end <= address) return;
  mappings_.emplace(address,
                    Mapping{mapping.end, mapping.file_offset + (address - start), mapping.module});
  mapping.end = address;
}

}  // namespace tickline::record
