#include <tickline/tickline.h>

void assist_in_c(void (*work)(void)) {
  TL_ENTER_PAUSE(zone, "mark", TL_PAUSE_ASSIST, TL_SCOPE_THREAD);
  work();
  TL_LEAVE_ZONE(zone);
}

void stop_the_world_in_c(void (*work)(void)) {
  const tl_zone zone = tl_enter_pause("compact", TL_PAUSE_STOP, TL_SCOPE_PROCESS);
  work();
  TL_LEAVE_ZONE(zone);
}
