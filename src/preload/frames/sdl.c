// SDL2's presents and input events. SDL 1 and 3 have some of these names with other types, so every
// result is passed on as a whole register, and only SDL2's events are read.

#include "preload/core/library.h"
#include "preload/frames/presents.h"

// The start of every SDL_Event.
typedef struct Event {
  uint32_t type;
  uint32_t time_ms;
  uint8_t rest[48];
} Event;

typedef intptr_t Result;

Result SDL_PollEvent(Event* event);
Result SDL_WaitEvent(Event* event);
Result SDL_WaitEventTimeout(Event* event, int limit_ms);
Result SDL_PeepEvents(Event* events, int capacity, int action, uint32_t first, uint32_t last);
Result SDL_RenderPresent(void* renderer);
Result SDL_GL_SwapWindow(void* window);
Result SDL_UpdateWindowSurface(void* window);
Result SDL_UpdateWindowSurfaceRects(void* window, const void* rectangles, int count);
uint32_t SDL_GetTicks(void);
void* SDL_GameControllerOpen(int index);

// clang-format off
#define SDL_FUNCTIONS(X) \
  X(SDL_PollEvent) X(SDL_WaitEvent) X(SDL_WaitEventTimeout) X(SDL_PeepEvents) \
  X(SDL_RenderPresent) X(SDL_GL_SwapWindow) X(SDL_UpdateWindowSurface) \
  X(SDL_UpdateWindowSurfaceRects) X(SDL_GetTicks) X(SDL_GameControllerOpen)
// clang-format on

typedef struct SdlApi {
  SDL_FUNCTIONS(LIBRARY_FIELD)
} SdlApi;

static Result fail(void) {
  return 0;
}

LIBRARY(SdlApi, bind_sdl, SDL_FUNCTIONS, fail, false)

typedef struct InputKind {
  uint32_t type;
  bool is_of_stream;
  const char* name;
} InputKind;

// A controller's events come as a joystick's too, and a key's as text too. No key is stored.
static const InputKind kInputKinds[] = {
    {0x300, false, "key down"},
    {0x301, false, "key up"},
    {0x400, true, "mouse motion"},
    {0x401, false, "mouse button down"},
    {0x402, false, "mouse button up"},
    {0x403, true, "mouse wheel"},
    {0x600, true, "joystick motion"},
    {0x602, false, "joystick hat"},
    {0x603, false, "joystick button down"},
    {0x604, false, "joystick button up"},
    {0x650, true, "controller motion"},
    {0x651, false, "controller button down"},
    {0x652, false, "controller button up"},
    {0x700, false, "finger down"},
    {0x701, false, "finger up"},
    {0x702, true, "finger motion"},
};

static void note_event(const SdlApi* api, const Event* event, bool has_slept) {
  if (event == NULL || (void*)api->SDL_GameControllerOpen == (void*)fail) return;
  for (size_t index = 0; index < sizeof kInputKinds / sizeof *kInputKinds; ++index) {
    const InputKind* kind = &kInputKinds[index];
    if (kind->type != event->type || !RECORDS(AutoFrames)) continue;
    if (has_slept) abandon_inputs();
    // Both times are cut to whole milliseconds, so only so much of the wait is certain.
    enum { kMaxQueuedMs = 60000 };
    const uint32_t queued_ms = api->SDL_GetTicks() - event->time_ms;
    const bool is_known = event->time_ms != 0 && queued_ms > 1 && queued_ms < kMaxQueuedMs;
    begin_input(kind->name, is_known ? tl_now_ns() - (queued_ms - 1) * INT64_C(1000000) : 0,
                kind->is_of_stream);
  }
}

// A program that the user has to wake had nothing more to show.
static const int64_t kLeastSleepNs = 50000000;

#define TAKE_EVENTS(events, may_sleep, count_of_result, original_call)          \
  const SdlApi* api = bind_sdl(CALLER);                                         \
  if (!is_active() || is_inside(kInEvents)) return api->original_call;          \
  CALL(call, kInEvents);                                                        \
  if ((may_sleep) && RECORDS(AutoFrames))                                       \
    BEGIN_ZONE(call, AutoFrames, TL_TRAIT_IDLE, "(frames)wait for input");      \
  const int64_t start_ns = (may_sleep) ? tl_now_ns() : 0;                       \
  const Result result = api->original_call;                                     \
  const bool has_slept = (may_sleep) && tl_now_ns() - start_ns > kLeastSleepNs; \
  for (int index = 0; (events) != NULL && index < (count_of_result); ++index)   \
    note_event(api, (events) + index, has_slept);                               \
  return result

EXPORTED Result SDL_PollEvent(Event* event) {
  TAKE_EVENTS(event, false, (int)result == 1, SDL_PollEvent(event));
}

EXPORTED Result SDL_WaitEvent(Event* event) {
  TAKE_EVENTS(event, true, (int)result == 1, SDL_WaitEvent(event));
}

EXPORTED Result SDL_WaitEventTimeout(Event* event, int limit_ms) {
  TAKE_EVENTS(event, true, (int)result == 1, SDL_WaitEventTimeout(event, limit_ms));
}

EXPORTED Result SDL_PeepEvents(Event* events, int capacity, int action, uint32_t first,
                               uint32_t last) {
  enum { kGet = 2 };
  TAKE_EVENTS(events, false, action == kGet ? (int)result : 0,
              SDL_PeepEvents(events, capacity, action, first, last));
}

#define WRAP_PRESENT(name)                 \
  EXPORTED Result name(void* target) {     \
    PRESENT("SDL");                        \
    return bind_sdl(CALLER)->name(target); \
  }

WRAP_PRESENT(SDL_RenderPresent)
WRAP_PRESENT(SDL_GL_SwapWindow)
WRAP_PRESENT(SDL_UpdateWindowSurface)

EXPORTED Result SDL_UpdateWindowSurfaceRects(void* window, const void* rectangles, int count) {
  PRESENT("SDL");
  return bind_sdl(CALLER)->SDL_UpdateWindowSurfaceRects(window, rectangles, count);
}
