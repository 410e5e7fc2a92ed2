#include "preload/frames/presents.h"

#include "preload/core/loan.h"
#include "preload/core/short_lock.h"

enum { kMaxInputs = 256 };

typedef struct Input {
  uint64_t open_step;
  const char* name;
  tl_context context;
  tl_step action;
  tl_step present;
} Input;

// A ring, since one thread may take events while another presents.
static ShortLock lock;
static Input inputs[kMaxInputs];
static uint64_t inputs_begin;
static uint64_t inputs_end;

// Without a reason, the screen has been updated.
static void end_oldest_input(const char* reason) {
  Input* input = &inputs[inputs_begin++ % kMaxInputs];
  const tl_context outer = tl_set_context(&input->context);
  tl_step_end(&input->present);
  if (reason != NULL) {
    tl_abandon(reason);
  } else {
    tl_ui_update("frame");
  }
  tl_step_end(&input->action);
  __atomic_store_n(&input->open_step, 0, __ATOMIC_RELAXED);
  tl_set_context(&outer);
}

static bool awaits_present(const char* name) {
  for (uint64_t at = inputs_begin; at != inputs_end; ++at) {
    const Input* input = &inputs[at % kMaxInputs];
    if (input->name == name && input->present.id == 0) return true;
  }
  return false;
}

void begin_input(const char* name, int64_t input_ns, bool is_of_stream) {
  if (!take_short_lock(&lock)) return;
  if (!is_of_stream || !awaits_present(name)) {
    if (inputs_end - inputs_begin == kMaxInputs)
      end_oldest_input("too many later events came before a present");
    Input* input = &inputs[inputs_end++ % kMaxInputs];
    input->name = name;
    input->present = (tl_step){.id = 0};
    input->action = tl_action_begin_at(name, input_ns);
    input->context = tl_current_context();
    tl_step_detach(&input->action);
    __atomic_store_n(&input->open_step, input->context.step, __ATOMIC_RELAXED);
    lend(&(Loan){kLoanOfInput, input->context, &input->open_step});
  }
  release_short_lock(&lock);
}

void abandon_inputs(void) {
  if (!take_short_lock(&lock)) return;
  while (inputs_begin != inputs_end) end_oldest_input("nothing was presented");
  release_short_lock(&lock);
}

__attribute__((destructor)) static void abandon_inputs_at_exit(void) {
  abandon_inputs();
}

void begin_present(Present* present, const char* frame_set) {
  begin_call(&present->call, kInPresent);
  present->frame_set = NULL;
  if ((present->call.outer_libraries & kInPresent) != 0 || !RECORDS(AutoFrames) ||
      !take_short_lock(&lock)) {
    return;
  }
  present->frame_set = frame_set;
  present->inputs_end = inputs_end;
  for (uint64_t at = inputs_begin; at != inputs_end; ++at) {
    Input* input = &inputs[at % kMaxInputs];
    if (input->present.id != 0) continue;
    const tl_context outer = tl_set_context(&input->context);
    input->present = tl_impl_open_step("present", TL_CATEGORY_RENDER, 0);
    tl_set_context(&outer);
  }
  release_short_lock(&lock);
  BEGIN_ZONE(present->call, AutoFrames, TL_TRAIT_STALL, "(frames)present");
}

void end_present(Present* present) {
  end_call(&present->call);
  if (present->frame_set == NULL) return;
  tl_frame(present->frame_set);
  if (!take_short_lock(&lock)) return;
  while (inputs_begin < present->inputs_end) end_oldest_input(NULL);
  release_short_lock(&lock);
  live_context();
}
