#pragma once

#include <tickline/tickline.hpp>

namespace game {

TL_GROUP_AS(Physics, "Physics", "Simulation", 1, TL_MODE_NORMAL);
TL_GROUP_AS(Ai, "AI", "Simulation", 2, TL_MODE_NORMAL);
TL_GROUP_AS(Render, "Render", "Output", 1, TL_MODE_NORMAL);
TL_GROUP_AS(Audio, "Audio", "Output", 2, TL_MODE_NORMAL);
// One zone for each body that is drawn: try `record --enable Bodies`.
TL_GROUP_AS(Bodies, "Bodies", "Output", 3, TL_MODE_VERBOSE);

TL_STAT(SoundBudget, Audio, "sound budget", TL_KIND_MEMORY);
TL_STAT_IN_POOL(SoundMemory, Audio, "sounds", SoundBudget);

}  // namespace game
