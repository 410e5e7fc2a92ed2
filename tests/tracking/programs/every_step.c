// Every call of transactions.h but those for fibers. It is built as C, as C++ and disabled.

#include <pthread.h>
#include <stdio.h>
#include <tickline/transactions.h>

static tl_context job;
static tl_step download;
static char first, second;

static void* work(void* unused) {
  {
    TL_RESUME(&job);
    tl_signal(&first);
    {
      TL_STEP_AS("read", TL_CATEGORY_DISK);
      tl_step_error("no such file");
      tl_signal(&second);
    }
    tl_step_end(&download);
  }
  TL_STEP("after the job");
  return unused;
}

static void search(void) {
  const void* const both[] = {&first, &second};
  pthread_t worker;
  tl_step any, all, late;
  TL_ACTION("(shop)search");
  tl_attribute_int("hits", 1);
  tl_attribute_int("hits", -7);
  tl_attribute_real("ratio", 0.5);
  tl_attribute_bool("cached", 2);
  tl_attribute_text("query", "red \"shoes\"");

  download = tl_step_begin("download", TL_CATEGORY_NETWORK);
  tl_step_detach(&download);
  job = tl_hand_off("locate", TL_CATEGORY_SENSOR);
  any = tl_wait_begin("any", TL_CATEGORY_QUEUE);
  if (pthread_create(&worker, TL_IMPL_NULL, work, TL_IMPL_NULL) == 0)
    pthread_join(worker, TL_IMPL_NULL);
  tl_wait_end_any(&any, both, 2);
  all = tl_wait_begin("all", TL_CATEGORY_QUEUE);
  tl_wait_end_all(&all, both, 2);
  late = tl_wait_begin("late", TL_CATEGORY_QUERY);
  tl_wait_timed_out(&late);
  tl_step_end(&late);
  TL_UI_UPDATE("results");
}

static void pay(void) {
  tl_step wait;
  tl_step action = tl_action_begin("pay");
  const tl_context paying = tl_set_context(TL_IMPL_NULL);
  tl_ui_update("outside any transaction");
  tl_set_context(&paying);
  // The last signal for it was another transaction's.
  wait = tl_wait_begin("bank", TL_CATEGORY_SERVER);
  tl_wait_end(&wait, &first);
  tl_fail("declined");
  tl_step_end(&action);
}

static void scroll(void) {
  TL_ACTION_AT("scroll", tl_now_ns() - 5000000000);
  tl_abandon(TL_IMPL_NULL);
}

int main(void) {
  tl_process_attribute_text("device", "tablet");
  tl_process_attribute_text("network", "wifi");
  search();
  tl_process_attribute_text("device", TL_IMPL_NULL);
  tl_process_attribute_text("network", "3g");
  tl_process_attribute_int("build", 42);
  tl_process_attribute_real("scale", 1.5);
  tl_process_attribute_bool("beta", 0);
  pay();
  tl_process_attribute_text("build", TL_IMPL_NULL);
  tl_process_attribute_text("scale", TL_IMPL_NULL);
  tl_process_attribute_text("beta", TL_IMPL_NULL);
  scroll();
  puts(tl_current_context().trace_low == 0 ? "no context is left" : "a context leaked");
  return 0;
}
