#include "declared_stats.h"

void use_from_the_other_file(void) {
  TL_ZONE_OF(Solve);
  TL_STAT_INC(Islands);
}
