#include <tickline/flight.h>

int main(void) {
  tl_hold_triggers();
  tl_release_triggers();
  tl_trigger("nothing");
  return 0;
}
