// Built twice. Both plug-ins have a method of the same name, whose sites must stay their own.

#include <tickline/tickline.hpp>

struct Effect {
  static void process() {
#ifdef PLUGIN_IS_first
    TL_ZONEF("reverb %s", "hall");
#else
    TL_ZONEF("delay %d", 5);
#endif
  }
};

extern "C" void run_effect() {
  Effect::process();
}
