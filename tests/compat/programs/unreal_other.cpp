// With a TEXT of its own, as <windows.h> has under UNICODE.
#define TEXT(text) u##text

#include "unreal_stats.h"

DEFINE_STAT(STAT_Solve);
DEFINE_STAT(STAT_Contacts);
DEFINE_STAT(STAT_Meshes);

void solve_elsewhere() {
  SCOPE_CYCLE_COUNTER(STAT_Solve);
  INC_DWORD_STAT_BY(STAT_Contacts, 10);
  DECLARE_SCOPE_CYCLE_COUNTER(TEXT("Größe 水 🌊"), STAT_Wide, STATGROUP_Physics)
}
