// Written with Unreal's stat macros. Only the frames and one zone are Tickline's own.

#include "unreal_stats.h"

DECLARE_STATS_GROUP_VERBOSE(TEXT("Checks"), STATGROUP_Audit, STATCAT_Advanced);
DECLARE_STATS_GROUP_MAYBE_COMPILED_OUT(TEXT("Gone"), STATGROUP_Gone, STATCAT_Advanced, 0);

DECLARE_CYCLE_STAT(TEXT("Step"), STAT_Step, STATGROUP_Physics);
DECLARE_CYCLE_STAT(TEXT(""), STAT_Nameless, STATGROUP_Physics)
DECLARE_CYCLE_STAT(TEXT("Verify"), STAT_Verify, STATGROUP_Audit);
DECLARE_CYCLE_STAT(TEXT("Never"), STAT_Never, STATGROUP_Gone);
DECLARE_FLOAT_COUNTER_STAT(TEXT("Speed"), STAT_Speed, STATGROUP_Physics);
DECLARE_DWORD_ACCUMULATOR_STAT(TEXT("Bodies"), STAT_Bodies, STATGROUP_Physics);
DECLARE_FLOAT_ACCUMULATOR_STAT(TEXT("Distance"), STAT_Distance, STATGROUP_Physics);
DECLARE_MEMORY_STAT(TEXT("Cache"), STAT_Cache, STATGROUP_Physics);
DECLARE_DWORD_COUNTER_STAT(TEXT("Lost"), STAT_Lost, STATGROUP_Gone);

struct Task {
  static TStatId GetStatId() { RETURN_QUICK_DECLARE_CYCLE_STAT(FTask, STATGROUP_Physics); }
  TStatId stat = GetStatId();
};

static void scopes() {
  SCOPE_CYCLE_COUNTER(STAT_Step);
  { SCOPE_CYCLE_COUNTER(STAT_Solve); }
  solve_elsewhere();
  SCOPE_CYCLE_COUNTER(STAT_Verify);
  SCOPE_CYCLE_COUNTER(STAT_Never);
  CONDITIONAL_SCOPE_CYCLE_COUNTER(STAT_Solve, false);
  CONDITIONAL_SCOPE_CYCLE_COUNTER(STAT_Nameless, true);
  QUICK_SCOPE_CYCLE_COUNTER(STAT_Fast);
  const FScopeCycleCounter task(Task().stat);
  const FScopeCycleCounter none{TStatId()};
  const FScopeCycleCounter again(GET_STATID(STAT_Step), true);
  STAT(TL_ZONE_IN(STATGROUP_Physics, "native"));
}

int main() {
  const auto mark_frame = [] { STAT(TL_FRAME("game")); };
  mark_frame();
  scopes();
  SET_DWORD_STAT(STAT_Bodies, 5U);
  SET_MEMORY_STAT(STAT_Cache, 1ULL << 40);
  for (int frame = 0; frame < 2; ++frame) {
    STAT(const double speed = 0.5 + frame);
    INC_DWORD_STAT(STAT_Contacts);
    INC_DWORD_STAT(STAT_Lost)
    SET_FLOAT_STAT(STAT_Speed, speed);
    INC_DWORD_STAT_BY(STAT_Bodies, 4);
    DEC_DWORD_STAT(STAT_Bodies);
    DEC_DWORD_STAT_BY(STAT_Bodies, 2);
    INC_FLOAT_STAT_BY(STAT_Distance, 2);
    DEC_FLOAT_STAT_BY(STAT_Distance, 0.25F);
    INC_MEMORY_STAT_BY(STAT_Meshes, sizeof(char[300]));
    DEC_MEMORY_STAT_BY(STAT_Meshes, 100);
    mark_frame();
  }
}
