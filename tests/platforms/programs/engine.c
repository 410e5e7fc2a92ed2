// A library that the program imports, so it starts first and becomes the owner.

#include <tickline/transactions.h>

void engine_work(void) {
  TL_ZONE("engine");
  TL_STEP("engine step");
}
