#pragma once

// How JSON spells the model's enumerators.

#include "model/definitions.hpp"
#include "model/events.hpp"

namespace tickline::reports {

const char* kind_name(TrackKind kind);
const char* unit_name(PlotUnit unit);
const char* severity_name(Severity severity);
const char* reason_name(GapReason reason);

}  // namespace tickline::reports
