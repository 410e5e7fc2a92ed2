// Has no runtime of its own: its first plug-in becomes the owner.

#include "system.h"

static void use_both(void) {
  use_plugin("./first.plugin");
  use_plugin("./second.plugin");
}

int main(int count, char** words) {
  use_both();
  join_thread(start_thread(use_both));
  printf("%d %d\n", is_loaded("./first.plugin"), is_loaded("./second.plugin"));
  (void)count, (void)words;
#ifdef _WIN32
  if (count > 1) ExitProcess(0);
#endif
  return 0;
}
