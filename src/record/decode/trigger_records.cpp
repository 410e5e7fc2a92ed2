#include "record/decode/trigger_records.hpp"

#include "model/trigger.hpp"
#include "wire/step_records.h"
#include "wire/trigger_records.h"

namespace tickline::record {

static_assert(raw(TriggerKind::kTransaction) == kTlTriggerTransaction &&
              raw(TriggerKind::kRelease) == kTlTriggerRelease);

bool decode_trigger(ProcessContext& context, std::span<const std::uint64_t> payload, TrackId track,
                    Nanos time_ns) {
  const auto record = read_record<TlTriggerRecord>(payload);
  if (!record) return false;
  const std::size_t text_words = tl_wire_words(record->text_bytes);
  if (text_words > payload.size() - sizeof *record / 8) return false;
  if (record->kind > kTlTriggerRelease) {
    context.skip(Problem::kUnknownRecord);
    return true;
  }
  if (const std::optional<Nanos> chosen_ns = context.choose_time(record->time_ns, time_ns)) {
    const auto* text = reinterpret_cast<const char*>(payload.last(text_words).data());
    add_trigger(context.sink, {static_cast<TriggerKind>(record->kind), track, *chosen_ns,
                               std::string(text, record->text_bytes),
                               std::clamp<Nanos>(record->duration_ns, 0, kMaxTime),
                               std::clamp<Nanos>(record->limit_ns, 0, kMaxTime),
                               TraceId{record->trace_high, record->trace_low}});
  }
  return true;
}

}  // namespace tickline::record
