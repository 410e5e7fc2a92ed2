#include "record/symbols/unwinder.hpp"

#include <algorithm>

#include "record/symbols/module.hpp"

namespace tickline::record {
namespace {

constexpr std::size_t kMaxFrames = 256;

std::optional<Registers> follow_frame_pointer(Registers registers, const StackCopy& stack) {
  const std::uint64_t frame = registers[kFramePointer];
  const std::optional<std::uint64_t> outer_frame = stack.read(frame);
  const std::optional<std::uint64_t> return_address = stack.read(frame + 8);
  if (frame < registers[kStackPointer] || !outer_frame || return_address.value_or(0) == 0)
    return std::nullopt;
  registers[kStackPointer] = frame + 16;
  registers[kFramePointer] = *outer_frame;
  registers[kProgramCounter] = return_address.value_or(0) & kCodeAddressMask;
  return registers;
}

CallChain unwind_copy(const AddressSpace& code, Registers registers,
                      std::span<const std::uint64_t> words) {
  const StackCopy stack{registers[kStackPointer], words};
  CallChain chain{{registers[kProgramCounter]}};
  AddressSpace::Place place = code.find(registers[kProgramCounter]);
  while (chain.addresses.size() < kMaxFrames) {
    const FrameRule* rule =
        place.module != nullptr ? place.module->rule_at(place.file_offset) : nullptr;
    const std::optional<Registers> caller =
        rule != nullptr ? rule->apply(registers, stack) : follow_frame_pointer(registers, stack);
    if (!caller || *caller == registers) break;
    registers = *caller;
    chain.is_complete = registers[kProgramCounter] == 0;
    // A return address may already belong to the next function.
    const bool was_interrupted = rule != nullptr && rule->is_signal_frame();
    const std::uint64_t address = registers[kProgramCounter] - (was_interrupted ? 0 : 1);
    place = code.find(address);
    if (place.module == nullptr) break;
    chain.addresses.push_back(address);
  }
  return chain;
}

// The two must meet at the last frame that was unwound; else the pointers were not frame pointers.
void continue_with(CallChain& chain, const AddressSpace& code,
                   std::span<const std::uint64_t> pointer_chain) {
  if (pointer_chain.empty()) return;
  if (chain.addresses.empty()) chain.addresses.push_back(pointer_chain[0]);
  const std::uint64_t last = chain.addresses.back();
  // In a recursion it is there several times.
  auto meetings = std::count(chain.addresses.begin() + 1, chain.addresses.end(), last);
  for (const std::uint64_t return_address : pointer_chain.subspan(1)) {
    const std::uint64_t address = return_address - 1;
    if (meetings > 0) {
      meetings -= address == last ? 1 : 0;
    } else if (chain.addresses.size() < kMaxFrames && code.find(address).module != nullptr) {
      chain.addresses.push_back(address);
    } else {
      break;
    }
  }
}

}  // namespace

CallChain unwind(const AddressSpace& code, std::span<const std::uint64_t> registers,
                 std::span<const std::uint64_t> stack,
                 std::span<const std::uint64_t> pointer_chain) {
  CallChain chain;
  if (!registers.empty() && registers.size() == kSampledRegisters.size()) {
    Registers numbered{};
    for (std::size_t index = 0; index < registers.size(); ++index)
      numbered[kSampledRegisters[index]] = registers[index];
    chain = unwind_copy(code, numbered, stack);
  }
  if (!chain.is_complete) continue_with(chain, code, pointer_chain);
  return chain;
}

}  // namespace tickline::record
