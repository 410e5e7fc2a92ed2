#pragma once

// Triggers, as `info` and `why` show them.

#include "model/trigger.hpp"
#include "reports/json_writer.hpp"
#include "store/read/catalog.hpp"

namespace tickline::reports {

// Its fields, inside an object.
void write_trigger(JsonWriter& json, const store::Catalog& catalog, const Trigger& trigger);
// The lines of `info`: the worst few, in time order.
std::string trigger_lines(std::vector<Trigger> triggers);

}  // namespace tickline::reports
