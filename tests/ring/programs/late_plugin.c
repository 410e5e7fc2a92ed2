#include <tickline/flight.h>
#include <tickline/start.h>
#include <tickline/tickline.h>

#define EXPORTED __attribute__((visibility("default")))

TL_GROUP(Effects, "Effects");

EXPORTED void plugin_prepare(const tl_start_options* options) {
  (void)options;
  TL_THREAD("named by the plug-in");
  TL_FRAME_BUDGET("plug-in frames", 7000000);
}

EXPORTED void plugin_work(const tl_start_options* options) {
  (void)options;
  TL_ZONE_IN(Effects, "effect");
}

EXPORTED void plugin_release(const tl_start_options* options) {
  (void)options;
  tl_release_triggers();
}

EXPORTED void plugin_start(const tl_start_options* options) {
  tl_start_recording(options);
}
