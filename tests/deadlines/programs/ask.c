// Asks about deadlines inside and outside a request, with whatever TICKLINE_MODEL loaded. Given a
// plug-in and a model, it has the plug-in's copy of the library load that first.

#include <dlfcn.h>
#include <stdio.h>
#include <tickline/deadlines.h>
#include <tickline/http.h>

static void ask(const char* where) {
  tl_estimate remaining, left;
  const tl_deadline_status status = tl_predict_remaining(1000, &remaining);
  printf("%s: %lld ms, %s\n", where, (long long)(remaining.ns / 1000000),
         tl_deadline_status_text(status));
  printf("left: %s\n", tl_deadline_status_text(tl_time_left(1, 1000, &left)));
}

int main(int argc, char** argv) {
  if (argc == 3) {
    void* plugin = dlopen(argv[1], RTLD_NOW);
    int (*load)(const char* path) = NULL;
    if (plugin != NULL) *(void**)&load = dlsym(plugin, "load");
    if (load == NULL || load(argv[2]) != TL_DEADLINE_OK) return 1;
    dlclose(plugin);
  }
  printf("has model: %d\n", tl_has_model());
  ask("outside");
  tl_serve serve;
  tl_serve_begin(&serve, "answer", NULL, NULL, 0);
  ask("inside");
  tl_serve_end(&serve, 200, 0);
  return 0;
}
