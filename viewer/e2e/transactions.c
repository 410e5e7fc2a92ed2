// An editor. Six saves hand a write to another thread; then one fails, one is abandoned and one
// never updates the screen. A fiber runs a spell check, within an async span. With an argument it
// saves for a minute.

#include <pthread.h>
#include <tickline/transactions.h>
#include <unistd.h>

static void* write_file(void* context) {
  TL_THREAD("writer");
  TL_RESUME((const tl_context*)context);
  {
    TL_STEP_AS("flush", TL_CATEGORY_DISK);
    TL_ZONE("sync pages");
    usleep(20000);
  }
  TL_UI_UPDATE("saved");
  return NULL;
}

static void save(void) {
  tl_context context;
  pthread_t writer;
  {
    TL_ACTION("save");
    TL_ZONE("serialize");
    tl_attribute_text("format", "text");
    context = tl_hand_off("write", TL_CATEGORY_QUEUE);
  }
  pthread_create(&writer, NULL, write_file, &context);
  pthread_join(writer, NULL);
}

static void save_badly(void (*give_up)(const char* reason), const char* reason) {
  TL_ACTION("save");
  if (give_up) give_up(reason);
}

// Both stacks of zones live on the thread's real stack, which is all the same to the runtime.
static void check_spelling(void) {
  tl_fiber fiber;
  tl_fiber_init(&fiber, "speller");
  tl_fiber_switch(NULL, &fiber);
  {
    TL_ZONE("check spelling");
    usleep(1000);
  }
  tl_fiber_switch(&fiber, NULL);
  tl_fiber_destroy(&fiber);
}

int main(int argc, char** argv) {
  (void)argv;
  TL_THREAD("ui");
  for (int left = argc > 1 ? 3000 : 6; left > 0; --left) save();
  save_badly(tl_fail, "the disk is full");
  save_badly(tl_abandon, "the window was closed");
  save_badly(NULL, NULL);
  TL_SPAN_BEGIN("proofread", 1);
  check_spelling();
  TL_SPAN_END(1);
  return 0;
}
