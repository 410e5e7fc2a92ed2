#include <tickline/deadlines.h>

int load(const char* path) {
  return tl_load_model(path);
}
