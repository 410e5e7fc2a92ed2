#include <tickline/remote.h>
#include <tickline/transactions.h>

void plugin_flush(void) {
  tl_flush();
}

void plugin_name_thread(void) {
  TL_THREAD("named by a plug-in");
}

void plugin_work(void) {
  TL_ZONE("plugin");
  TL_STEP("plugin step");
}
