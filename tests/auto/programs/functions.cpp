// Built with -finstrument-functions. It includes little, since inline functions are reported too.

#include <dlfcn.h>
#include <setjmp.h>
#include <string.h>
#include <tickline/tickline.h>
#include <unistd.h>

namespace game {

struct Mesh {
  void draw(int times) const;
};

void leaf() {}

void Mesh::draw(int times) const {
  TL_ZONE("by hand");
  for (int time = 0; time < times; ++time) leaf();
}

void slow() {
  usleep(200000);
}

}  // namespace game

namespace {

jmp_buf on_error;

void jump() {
  longjmp(on_error, 1);
}

void pass_on(void (*function)()) {
  function();
}

void throw_one() {
  throw 1;
}

void descend(int depth) {
  if (depth > 1) descend(depth - 1);
}

void call_plugin(const char* path) {
  void* plugin = dlopen(path, RTLD_NOW);
  reinterpret_cast<int (*)(int)>(dlsym(plugin, "run"))(1);
  dlclose(plugin);
}

}  // namespace

int main(int count, char** arguments) {
  if (count == 1) {
    game::Mesh{}.draw(2);
  } else if (strcmp(arguments[1], "slow") == 0) {
    pass_on(game::slow);
    game::leaf();
  } else if (strcmp(arguments[1], "escape") == 0) {
    if (setjmp(on_error) == 0) pass_on(jump);
    game::leaf();
    try {
      pass_on(throw_one);
    } catch (int) {
      game::leaf();
    }
  } else if (strcmp(arguments[1], "deep") == 0) {
    descend(66000);
    game::leaf();
  } else {
    for (int index = 1; index < count; ++index) call_plugin(arguments[index]);
  }
}
