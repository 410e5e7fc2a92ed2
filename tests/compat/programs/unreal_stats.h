#pragma once

#include "Stats/Stats.h"

DECLARE_STATS_GROUP(TEXT("Rigid bodies"), STATGROUP_Physics, STATCAT_Advanced);
DECLARE_CYCLE_STAT_EXTERN(TEXT("Solve"), STAT_Solve, STATGROUP_Physics, GAME_API);
DECLARE_DWORD_COUNTER_STAT_EXTERN(TEXT("Contacts"), STAT_Contacts, STATGROUP_Physics, );
DECLARE_MEMORY_STAT_POOL_EXTERN(TEXT("Meshes"), STAT_Meshes, STATGROUP_Physics,
                                FPlatformMemory::MCR_GPU, );

void solve_elsewhere();
