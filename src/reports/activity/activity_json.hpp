#pragma once

// The JSON that the reports on locks share with the timeline's items.

#include "model/activity.hpp"
#include "reports/json_writer.hpp"
#include "store/reader.hpp"

namespace tickline::reports {

// As in "0x7f3a10".
std::string address_text(std::uint64_t address);

// The fields of a lock event, with the zones that it starts in.
void write_lock_event(JsonWriter& json, store::Reader& reader, const LockEvent& event);

// The field `holder`: the hold or notification that answers for a wait, or null.
void write_holder(JsonWriter& json, store::Reader& reader, const LockEvent& wait,
                  const std::optional<LockEvent>& holder);

}  // namespace tickline::reports
