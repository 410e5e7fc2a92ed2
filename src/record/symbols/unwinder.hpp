#pragma once

#include <span>
#include <vector>

#include "record/symbols/address_space.hpp"

namespace tickline::record {

struct CallChain {
  // Innermost first. Each lies inside the instruction that its function is at.
  std::vector<std::uint64_t> addresses;
  bool is_complete = false;
};

// Follows the modules' unwinding information, and frame pointers where there is none. Past the end
// of the stack's copy it goes on with `pointer_chain`, which the kernel made from frame pointers.
// The registers are those of kSampledRegisters, or none.
CallChain unwind(const AddressSpace& code, std::span<const std::uint64_t> registers,
                 std::span<const std::uint64_t> stack,
                 std::span<const std::uint64_t> pointer_chain);

}  // namespace tickline::record
