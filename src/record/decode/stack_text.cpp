#include "record/decode/stack_text.hpp"

#include "record/symbols/module.hpp"

namespace tickline::record {
namespace {

Module* find_module(ProcessContext& context, std::uint32_t id) {
  if (const auto known = context.modules.find(id); known != context.modules.end())
    return known->second.get();
  const std::optional<std::string_view> path = context.definitions.name(id, kTlDefineModule);
  if (!path) return nullptr;
  return (context.modules[id] =
              context.module_cache.get({.path = std::string(*path), .pid = context.pid}))
      .get();
}

}  // namespace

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
    Module* module = find_module(context, frame->module);
    text += module != nullptr ? module->describe(frame->address) : "(unknown)";
  }
  return text;
}

}  // namespace tickline::record
