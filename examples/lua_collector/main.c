// Runs a Lua script with the automatic collector off, and collects between its ticks instead, so
// that every moment of collection is a pause that Tickline can see.

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickline/tickline.h>

// A step does the work that pays for 2^6 bytes of allocation. Lua's default is 2^13.
enum { kStepSizeLog2 = 6, kDefaultTicks = 20000 };

typedef struct collector {
  bool is_stepwise;
  bool is_in_cycle;
  int next_cycle_kib;
  long pauses;
  long cycles;
} collector;

// Returns whether the cycle is over.
static bool collect_step(lua_State* lua) {
  TL_ENTER_PAUSE(pause, "(gc)step", TL_PAUSE_ASSIST, TL_SCOPE_THREAD);
  const bool is_over = lua_gc(lua, LUA_GCSTEP, 0) != 0;
  TL_LEAVE_ZONE(pause);
  return is_over;
}

static bool collect_all(lua_State* lua) {
  TL_ENTER_PAUSE(pause, "(gc)full cycle", TL_PAUSE_STOP, TL_SCOPE_PROCESS);
  lua_gc(lua, LUA_GCCOLLECT);
  TL_LEAVE_ZONE(pause);
  return true;
}

// A cycle starts when the heap has doubled since the last one, as it would in Lua itself.
static void collect(lua_State* lua, collector* gc) {
  const int heap_kib = lua_gc(lua, LUA_GCCOUNT);
  TL_PLOT_AS("(gc)heap", heap_kib * INT64_C(1024), TL_FROM_ZERO(TL_UNIT_BYTES));
  if (!gc->is_in_cycle && heap_kib < gc->next_cycle_kib) return;
  ++gc->pauses;
  gc->is_in_cycle = !(gc->is_stepwise ? collect_step(lua) : collect_all(lua));
  if (gc->is_in_cycle) return;
  ++gc->cycles;
  gc->next_cycle_kib = 2 * lua_gc(lua, LUA_GCCOUNT);
}

static bool load(lua_State* lua, const char* path) {
  TL_ZONE("(script)load");
  return luaL_dofile(lua, path) == LUA_OK;
}

static bool tick(lua_State* lua, long number) {
  TL_ZONE("(script)tick");
  lua_getglobal(lua, "tick");
  lua_pushinteger(lua, number);
  return lua_pcall(lua, 1, 0, 0) == LUA_OK;
}

// On failure, the cause is on Lua's stack.
static bool run(lua_State* lua, const char* path, long ticks, collector* gc) {
  lua_gc(lua, LUA_GCINC, 0, 0, kStepSizeLog2);
  lua_gc(lua, LUA_GCSTOP);
  luaL_openlibs(lua);
  if (!load(lua, path)) return false;
  for (long number = 1; number <= ticks; ++number) {
    if (!tick(lua, number)) return false;
    collect(lua, gc);
  }
  return true;
}

int main(int argc, char** argv) {
  char* rest = "";
  const long ticks = argc == 4 ? strtol(argv[3], &rest, 10) : kDefaultTicks;
  collector gc = {.is_stepwise = argc > 2 && strcmp(argv[2], "steps") == 0};
  if (argc < 3 || argc > 4 || ticks < 1 || *rest != '\0' ||
      (!gc.is_stepwise && strcmp(argv[2], "full") != 0)) {
    fputs("usage: lua_collector SCRIPT steps|full [TICKS]\n", stderr);
    return 2;
  }

  TL_THREAD("main");
  lua_State* lua = luaL_newstate();
  if (lua == NULL) {
    fputs("lua_collector: out of memory\n", stderr);
    return 1;
  }
  const bool is_done = run(lua, argv[1], ticks, &gc);
  if (is_done) {
    printf("%ld ticks, %ld cycles in %ld pauses\n", ticks, gc.cycles, gc.pauses);
  } else {
    fprintf(stderr, "lua_collector: %s\n", luaL_tolstring(lua, -1, NULL));
  }
  lua_close(lua);
  return is_done ? 0 : 1;
}
