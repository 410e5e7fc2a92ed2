// Included by two files of one program.

#pragma once

#include <tickline/tickline.h>

#ifdef __cplusplus
extern "C" {
#endif
void use_from_the_other_file(void);
#ifdef __cplusplus
}
#endif

TL_GROUP_AS(Physics, "Rigid bodies", "Simulation", -2, TL_MODE_NORMAL);
TL_GROUP_VERBOSE(Audit, "Audit");
TL_GROUP(Unused, "Unused");
TL_GROUP_AS(Secret, "Secret group", "", 0, TL_MODE_COMPILED_OUT);

TL_STAT(Solve, Physics, "solve", TL_KIND_TIME);
TL_STAT(Islands, Physics, "islands", TL_KIND_COUNTER);
TL_STAT(Capacity, Physics, "capacity", TL_KIND_MEMORY);
TL_STAT_IN_POOL(Meshes, Physics, "meshes", Capacity);
TL_STAT(Hidden, Secret, "secret stat", TL_KIND_COUNTER);
