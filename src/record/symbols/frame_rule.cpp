#include "record/symbols/frame_rule.hpp"

#include <dwarf.h>

#include <cstdlib>
#include <memory>

namespace tickline::record {
namespace {

using Value = std::optional<std::uint64_t>;

// Runs the DWARF expressions that compilers, linkers and libc put in unwinding information.
class Evaluator {
 public:
  Evaluator(const Registers& registers, const StackCopy& stack)
      : registers_(registers), stack_(stack) {}

  Value run(std::span<const Dwarf_Op> expression, Value frame_address) {
    depth_ = 0;
    for (const Dwarf_Op& op : expression) {
      const Value value = op.atom == DW_OP_call_frame_cfa ? frame_address : result_of(op);
      if (!value || depth_ == values_.size()) return std::nullopt;
      values_[depth_++] = *value;
    }
    return pop();
  }

 private:
  Value pop() { return depth_ == 0 ? std::nullopt : Value(values_[--depth_]); }

  Value from_register(std::uint64_t number, std::uint64_t offset) const {
    return number < registers_.size() ? Value(registers_[number] + offset) : std::nullopt;
  }

  Value result_of(const Dwarf_Op& op) {
    if (op.atom >= DW_OP_lit0 && op.atom <= DW_OP_lit31) return op.atom - DW_OP_lit0;
    if (op.atom >= DW_OP_const1u && op.atom <= DW_OP_consts) return op.number;
    if (op.atom >= DW_OP_breg0 && op.atom <= DW_OP_breg31)
      return from_register(op.atom - DW_OP_breg0, op.number);
    if (op.atom == DW_OP_bregx) return from_register(op.number, op.number2);
    if (op.atom == DW_OP_regx) return from_register(op.number, 0);
    const Value right = pop();
    if (!right || op.atom == DW_OP_stack_value) return right;
    if (op.atom == DW_OP_deref) return stack_.read(*right);
    if (op.atom == DW_OP_plus_uconst) return *right + op.number;
    const Value left = pop();
    return left ? combine(op.atom, *left, *right) : std::nullopt;
  }

  static Value combine(std::uint8_t atom, std::uint64_t left, std::uint64_t right) {
    switch (atom) {
      case DW_OP_plus:
        return left + right;
      case DW_OP_minus:
        return left - right;
      case DW_OP_mul:
        return left * right;
      case DW_OP_and:
        return left & right;
      case DW_OP_shl:
        return right < 64 ? left << right : 0;
      case DW_OP_ge:
        return static_cast<std::int64_t>(left) >= static_cast<std::int64_t>(right) ? 1 : 0;
      default:
        return std::nullopt;
    }
  }

  const Registers& registers_;
  const StackCopy& stack_;
  std::array<std::uint64_t, 8> values_{};
  std::size_t depth_ = 0;
};

}  // namespace

std::optional<FrameRule> FrameRule::find(Dwarf_CFI* information, std::uint64_t address) {
  Dwarf_Frame* frame = nullptr;
  if (information == nullptr || dwarf_cfi_addrframe(information, address, &frame) != 0)
    return std::nullopt;
  const std::unique_ptr<Dwarf_Frame, void (*)(void*)> owner(frame, std::free);

  FrameRule rule;
  rule.return_register_ = dwarf_frame_info(frame, nullptr, nullptr, &rule.is_signal_frame_);
  Dwarf_Op* ops = nullptr;
  std::size_t count = 0;
  if (rule.return_register_ > kProgramCounter || dwarf_frame_cfa(frame, &ops, &count) != 0)
    return std::nullopt;
  rule.frame_address_.assign(ops, ops + count);

  for (std::size_t number = 0; number <= kProgramCounter; ++number) {
    std::array<Dwarf_Op, 3> space{};
    if (dwarf_frame_register(frame, static_cast<int>(number), space.data(), &ops, &count) != 0)
      continue;
    if (count == 0) {
      // Null means that it keeps its value; otherwise it has none.
      if (number == rule.return_register_) rule.is_outermost_ = ops != nullptr;
      continue;
    }
    Expression expression(ops, ops + count);
    const std::uint8_t last = expression.back().atom;
    if (last != DW_OP_stack_value && last != DW_OP_regx)
      expression.push_back({.atom = DW_OP_deref});
    rule.saved_registers_.emplace_back(number, std::move(expression));
  }
  return rule;
}

std::optional<Registers> FrameRule::apply(const Registers& registers,
                                          const StackCopy& stack) const {
  if (is_outermost_) return Registers{};
  Evaluator evaluator(registers, stack);
  const Value frame_address = evaluator.run(frame_address_, std::nullopt);
  if (!frame_address) return std::nullopt;
  Registers caller = registers;
  caller[kStackPointer] = *frame_address;
  for (const auto& [number, expression] : saved_registers_) {
    const Value value = evaluator.run(expression, frame_address);
    if (!value && number == return_register_) return std::nullopt;
    // In an epilogue, a register that was popped is said to be below the copy, and is right as it
    // is.
    if (value) caller[number] = *value;
  }
  caller[kProgramCounter] = caller[return_register_] & kCodeAddressMask;
  return caller;
}

}  // namespace tickline::record
