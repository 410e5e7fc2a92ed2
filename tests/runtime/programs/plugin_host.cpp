// Nests zones through two plug-ins, and loads and unloads them three times.

#include <dlfcn.h>

#include <thread>
#include <tickline/tickline.hpp>

namespace {

void* first_plugin;
void* second_plugin;

void call(void* plugin, void (*inside)()) {
  reinterpret_cast<void (*)(void (*)())>(dlsym(plugin, "plugin_call"))(inside);
}

void nest() {
  TL_ZONE("host");
  call(first_plugin, [] { call(second_plugin, [] { TL_ZONE("callback"); }); });
}

}  // namespace

int main(int /*argc*/, char** argv) {
  for (int round = 0; round < 3; ++round) {
    // The thread outlives the plug-ins, so its exit must not call into one that is gone.
    std::thread([argv] {
      first_plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
      second_plugin = dlopen(argv[2], RTLD_NOW | RTLD_LOCAL);
      nest();
      dlclose(first_plugin);
      dlclose(second_plugin);
    }).join();
  }
  return dlopen(argv[2], RTLD_NOW | RTLD_NOLOAD) == nullptr ? 0 : 1;
}
