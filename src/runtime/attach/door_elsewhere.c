#include "runtime/attach/door.h"

const char* tl_rt_why_not_attachable(void) {
  return "the recorder runs only on Linux";
}

bool tl_rt_prepare_door(const TlSettings* settings, uint64_t least_arena_bytes,
                        void (*fill)(const TlSegment* segment), TlSegment* segment) {
  (void)settings, (void)least_arena_bytes, (void)fill, (void)segment;
  return false;
}

bool tl_rt_open_door(void) {
  return false;
}

void tl_rt_forget_door(void) {}
