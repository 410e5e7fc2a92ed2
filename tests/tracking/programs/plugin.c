// It has its own copy of the runtime.

#include <tickline/transactions.h>

static tl_step action;

__attribute__((visibility("default"))) void begin_action(void) {
  tl_process_attribute_text("set by", "plug-in");
  action = tl_action_begin("in plug-in");
}

__attribute__((visibility("default"))) uint64_t add_step(void) {
  TL_STEP("step in plug-in");
  return tl_current_context().trace_low;
}
