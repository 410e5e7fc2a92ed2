// A host without the runtime, and two plug-ins with it. The first is closed while the second works.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

int main(int argc, char** argv) {
  void (*begin_action)(void);
  uint64_t (*add_step)(void);
  void* first = argc == 3 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
  void* second = argc == 3 ? dlopen(argv[2], RTLD_NOW | RTLD_LOCAL) : NULL;
  if (first == NULL || second == NULL || first == second) return 1;
  *(void**)&begin_action = dlsym(first, "begin_action");
  *(void**)&add_step = dlsym(second, "add_step");
  begin_action();
  dlclose(first);
  puts(add_step() != 0 ? "shared" : "apart");
  dlclose(second);
  puts(dlopen(argv[2], RTLD_NOW | RTLD_NOLOAD) == NULL ? "unloaded" : "pinned");
  return 0;
}
