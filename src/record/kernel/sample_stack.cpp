#include "record/kernel/sample_stack.hpp"

#include "record/symbols/module.hpp"
#include "record/symbols/unwinder.hpp"

namespace tickline::record {

StackId add_sample_stack(Sink& sink, const AddressSpace& code, const SampleEvent& sample) {
  const CallChain chain = unwind(code, sample.registers, sample.stack, sample.chain);
  StackId stack = kNoStack;
  if (!chain.is_complete) stack = sink.add_stack(stack, sink.add_symbol({"(unknown callers)"}));
  for (auto address = chain.addresses.rbegin(); address != chain.addresses.rend(); ++address) {
    const auto [module, file_offset] = code.find(*address);
    stack = sink.add_stack(stack, module != nullptr ? module->symbol_at(file_offset, sink)
                                                    : sink.add_symbol({"(unknown)"}));
  }
  return stack;
}

}  // namespace tickline::record
