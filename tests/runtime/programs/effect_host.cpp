// Runs plug-ins side by side, and exits with the number that could not be unloaded.

#include <dlfcn.h>

#include <string>
#include <tickline/tickline.hpp>
#include <vector>

int main(int argc, char** argv) {
  std::vector<void*> plugins;
  for (int i = 1; i < argc; ++i) {
    TL_ZONE("run " + std::to_string(i) + ".so");
    plugins.push_back(dlopen(argv[i], RTLD_NOW));
    reinterpret_cast<void (*)()>(dlsym(plugins.back(), "run_effect"))();
  }
  int still_loaded = 0;
  for (int i = 1; i < argc; ++i) {
    dlclose(plugins[i - 1]);
    still_loaded += dlopen(argv[i], RTLD_NOW | RTLD_NOLOAD) != nullptr ? 1 : 0;
  }
  return still_loaded;
}
