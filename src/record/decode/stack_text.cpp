#include "record/decode/stack_text.hpp"

#include <fmt/core.h>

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
    const std::string_view module =
        context.definitions.name(frame->module, kTlDefineModule).value_or("(unknown)");
    text += fmt::format("{}{}+{:#x}", index == 0 ? "" : "\n", module, frame->address);
  }
  return text;
}

}  // namespace tickline::record
