// Every call of cycles.h, as C, as C++ and disabled.

#include <pthread.h>
#include <tickline/tickline.h>

static int left;
static int right;

static void* process_block(void* instance) {
  TL_CYCLE_FRAMES("(audio)effect", instance, instance == &left ? 192 : 441,
                  instance == &left ? 48000 : 44100.0);
  TL_CYCLE_END("(audio)effect", instance);
  return instance;
}

static void on_another_thread(void* instance) {
  pthread_t thread;
  if (pthread_create(&thread, TL_IMPL_NULL, process_block, instance) == 0)
    pthread_join(thread, TL_IMPL_NULL);
}

static void host_a_plug_in(void) {
  TL_CYCLE_LATENCY("(audio)effect", &left, 12);
  process_block(&left);
  process_block(&right);
  on_another_thread(&left);
  TL_CYCLE_STATE("(audio)effect", &left, TL_LOOP_ON);
  TL_CYCLE_UNDERRUN("(audio)effect", &left);
  process_block(&left);
  TL_CYCLE_STATE("(audio)effect", &left, TL_LOOP_OFFLINE);
  process_block(&left);
  TL_CYCLE_STATE("(audio)effect", &left, TL_LOOP_ON);
  process_block(&left);
  TL_CYCLE_STATE("(audio)effect", &left, TL_LOOP_OFF);
  process_block(&left);
  process_block(&right);
}

int main(void) {
  for (int cycle = 0; cycle < 2; ++cycle) {
    TL_CYCLE("twice", 1000);
    TL_CYCLE_OF("twice", TL_IMPL_NULL, 2000);
  }
  host_a_plug_in();
  for (int64_t time_ns = 100; time_ns <= 200; time_ns += 100) {
    TL_CYCLE_AT("timed", &left, 100, time_ns);
    TL_CYCLE_END_AT("timed", &left, time_ns + 30);
  }

  tl_cycle("bound", &left, 5);
  tl_cycle_end("bound", &left);
  tl_cycle_latency("bound", &left, 7);
  tl_cycle_underrun("bound", &left);
  tl_cycle_state("bound", &left, TL_LOOP_OFF);
  tl_cycle_frames("bound", &left, 64, 0);
  tl_cycle_at("bound at", &left, 5, 10);
  tl_cycle_end_at("bound at", &left, 12);
  tl_cycle_at("bound at", &left, 5, 9);
  tl_cycle_underrun("silent", &left);
  return 0;
}
