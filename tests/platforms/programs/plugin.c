#include <tickline/transactions.h>

void plugin_work(void) {
  TL_ZONE("plugin");
  TL_STEP("plugin step");
}
