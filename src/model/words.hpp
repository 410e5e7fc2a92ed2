#pragma once

// How JSON and SQL spell the model's enumerators.

#include "model/activity.hpp"
#include "model/definitions.hpp"
#include "model/events.hpp"

namespace tickline {

const char* kind_name(TrackKind kind);
const char* unit_name(PlotUnit unit);
const char* kind_name(PlotKind kind);
const char* kind_name(PauseKind kind);
const char* role_name(SiteRole role);
const char* action_name(LockAction action);
const char* step_name(LoopStep step);
const char* state_name(ThreadState state);
const char* severity_name(Severity severity);
const char* reason_name(GapReason reason);

}  // namespace tickline
