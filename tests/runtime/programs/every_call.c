// Uses every public name once. It is valid C99 and C++17, and is compiled as both.

#include <stddef.h>
#include <tickline/tickline.h>

#define NAME_IN_A_MACRO "named by a macro"

static int only_used_by_macros(void) {
  return 7;
}

static void macros(const char* run_time_name) {
  const size_t bytes = 4096;
  const float load = 12.5F;
  const int64_t now_ns = tl_now_ns();
  TL_FUNCTION();
  TL_THREAD("macros");
  TL_FRAME("render");
  {
    TL_ZONE("(game/ai)think");
    TL_ZONE(NAME_IN_A_MACRO);
    TL_ZONE(run_time_name);
    TL_ZONEF("(mesh)draw %s", "rock");
    TL_ZONEF("no arguments");
  }
  TL_ENTER("entered");
  TL_ENTERF("item %d", only_used_by_macros());
  TL_LEAVE();
  TL_LEAVE();
  TL_FRAME("render");
  TL_FRAME_BEGIN("physics");
  TL_FRAME_END("physics");
  TL_PLOT("(game)entities", 3);
  TL_PLOT_AS("heap", bytes, TL_UNIT_BYTES);
  TL_PLOT_AS("load", load, TL_UNIT_PERCENT);
  TL_MESSAGE("(assets)%s is missing", "tree.png");
  TL_MESSAGE_AS(TL_SEVERITY_ERROR, "gave up");
  TL_MARKER("level loaded");
  TL_ZONE_AT("decode", now_ns - 500, now_ns - 100);
  TL_FRAME_AT("vsync", now_ns - 300);
  TL_FRAME_AT("vsync", now_ns - 50);
  TL_PLOT_AT("latency", 250, TL_UNIT_NANOSECONDS, now_ns - 500);
  TL_MARKER_AT("key down", now_ns - 500);
}

static void functions(void) {
  const int64_t now_ns = tl_now_ns();
  tl_thread("functions");
  tl_enter("f outer");
  tl_enterf("f item %d", 8);
  tl_leave();
  tl_unwind_zones(tl_zone_depth());
  tl_leave();
  tl_zone_at("f decode", now_ns - 30, now_ns);
  tl_frame("f render");
  tl_frame_at("f render", tl_now_ns());
  tl_frame_begin("f physics");
  tl_frame_end("f physics");
  tl_plot_int("f flags", 255, TL_UNIT_HEX);
  tl_plot_real("f speed", 0.5, TL_UNIT_NUMBER);
  tl_plot_int_at("f flags", -1, TL_UNIT_HEX, now_ns);
  tl_plot_real_at("f speed", 1.5, TL_UNIT_NUMBER, now_ns);
  tl_message(TL_SEVERITY_WARNING, "f %d%%", 99);
  tl_marker("f marker");
  tl_marker_at("f early marker", now_ns);
  tl_pause_recording();
  tl_resume_recording();
}

int main(void) {
  macros("named at run time");
  functions();
  return tl_is_recording() ? 0 : 1;
}
