#include "record/decode/stack_text.hpp"

#include "record/symbols/module.hpp"

namespace tickline::record {

std::optional<std::string> stack_text(ProcessContext& context,
                                      std::span<const std::uint64_t> payload) {
  const auto record = read_record<TlStackRecord>(payload);
  if (!record) return std::nullopt;
  payload = payload.subspan(sizeof(TlStackRecord) / 8);
  std::string text;
  for (std::uint32_t index = 0; index < record->frame_count; ++index) {
    const auto frame = read_record<TlStackFrame>(payload);
    if (!frame) return std::nullopt;
    payload = payload.subspan(sizeof(TlStackFrame) / 8);
    if (index != 0) text += '\n';
    Module* module = context.definitions.module(frame->module);
    text += module != nullptr ? module->describe(frame->address) : "(unknown)";
  }
  return text;
}

}  // namespace tickline::record
