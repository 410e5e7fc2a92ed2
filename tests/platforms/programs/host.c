// Has no runtime of its own: its first plug-in becomes the owner.

#include <string.h>

#include "system.h"

static void use_both(void) {
  use_plugin("./first.plugin");
  use_plugin("./second.plugin");
}

int main(int count, char** words) {
  if (count > 1 && strcmp(words[1], "churn") == 0) {
    void* plugin = load_plugin("./first.plugin");
    churn_threads(find_function(plugin, "plugin_work"), find_function(plugin, "plugin_flush"));
    return 0;
  }
  use_both();
  join_thread(start_thread(use_both));
  printf("%d %d\n", is_loaded("./first.plugin"), is_loaded("./second.plugin"));
#ifdef _WIN32
  if (count > 1) ExitProcess(0);
#endif
  return 0;
}
