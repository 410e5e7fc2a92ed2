// What the viewer's tests record to get each kind of event in a known place: frame 10 waits for a
// lock, and frame 20 has one of everything else.

#include <pthread.h>
#include <semaphore.h>
#include <tickline/tickline.h>
#include <time.h>
#include <unistd.h>

TL_GROUP(Audio, "Audio");

static pthread_mutex_t world = PTHREAD_MUTEX_INITIALIZER;
static sem_t is_held;
static sem_t is_awaited;

static void* save(void* unused) {
  TL_THREAD("saver");
  pthread_mutex_lock(&world);
  tl_lock_acquired(&world, "world");
  {
    TL_ZONE("compress");
    sem_post(&is_held);
    sem_wait(&is_awaited);
    sleep(1);
  }
  tl_lock_released(&world);
  pthread_mutex_unlock(&world);
  return unused;
}

static void wait_for_the_saver(void) {
  pthread_t saver;
  pthread_create(&saver, NULL, save, NULL);
  sem_wait(&is_held);
  tl_lock_wait(&world, "world");
  sem_post(&is_awaited);
  pthread_mutex_lock(&world);
  tl_lock_acquired(&world, "world");
  tl_lock_released(&world);
  pthread_mutex_unlock(&world);
  pthread_join(saver, NULL);
}

static void burn_cpu(void) {
  const clock_t end = clock() + CLOCKS_PER_SEC / 10;
  while (clock() < end) {
    for (volatile int turn = 0; turn < 1000000; ++turn) continue;
  }
}

static void do_one_of_each(void) {
  static char block[4096];
  const int64_t start_ns = tl_now_ns();
  TL_COUNTER_ADD(Audio, "voices", 7);
  TL_PLOT_AS("position", 3723250000000, TL_UNIT_TIMECODE);
  TL_ALLOC_AS("meshes", block, sizeof block, "teapot");
  {
    TL_ZONE_IDLE("rest");
    usleep(20000);
  }
  {
    TL_PAUSE("collect");
    usleep(20000);
  }
  {
    TL_ZONE_WITH_STACK("burn");
    TL_SUBLABEL("%d logs", 3);
    burn_cpu();
  }
  tl_gpu_calibrate("graphics", 0, start_ns, 1);
  TL_GPU_ZONE("graphics", "shadows", 1000, 9000000);
}

int main(void) {
  TL_THREAD("main");
  sem_init(&is_held, 0, 0);
  sem_init(&is_awaited, 0, 0);
  TL_FRAME_BUDGET("render", 700000000);
  TL_FRAME("render");
  for (int frame = 0; frame < 30; ++frame) {
    {
      TL_ZONE("update");
      usleep(2000);
      if (frame == 10) wait_for_the_saver();
      if (frame == 20) do_one_of_each();
    }
    TL_FRAME("render");
  }
  return 0;
}
