#pragma once

#include <elfutils/libdw.h>

#include <optional>
#include <span>
#include <vector>

#include "record/symbols/registers.hpp"

namespace tickline::record {

// The top of a thread's stack.
struct StackCopy {
  std::uint64_t address = 0;
  std::span<const std::uint64_t> words;

  std::optional<std::uint64_t> read(std::uint64_t at) const {
    const std::uint64_t offset = at - address;
    if (offset % 8 != 0 || offset >= words.size_bytes()) return std::nullopt;
    return words[offset / 8];
  }
};

// How to get from the registers at one instruction to those of its function's caller. libdw works
// that out anew for each frame of each stack; this is its answer, to keep.
class FrameRule {
 public:
  // Nothing if the address is not covered. The information may be null.
  static std::optional<FrameRule> find(Dwarf_CFI* information, std::uint64_t address);

  // The caller's program counter is 0 if there is no caller. Nothing if the copy is too short.
  std::optional<Registers> apply(const Registers& registers, const StackCopy& stack) const;
  // The caller was then interrupted, and is not at a call.
  bool is_signal_frame() const { return is_signal_frame_; }

 private:
  using Expression = std::vector<Dwarf_Op>;

  Expression frame_address_;
  std::vector<std::pair<std::size_t, Expression>> saved_registers_;  // Each gives the value.
  std::size_t return_register_ = 0;
  bool is_outermost_ = false;
  bool is_signal_frame_ = false;
};

}  // namespace tickline::record
