// Each kind of wait, once and for certain. Only the last part uses Tickline.

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickline/transactions.h>
#include <unistd.h>

pthread_mutex_t world = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t quiet = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t marked = PTHREAD_MUTEX_INITIALIZER;
pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
pthread_cond_t loaded = PTHREAD_COND_INITIALIZER;
sem_t jobs;
static pthread_mutex_t* on_heap;
static int stage;

static void reach(int next) {
  __atomic_store_n(&stage, next, __ATOMIC_SEQ_CST);
}

static void await(int awaited) {
  while (__atomic_load_n(&stage, __ATOMIC_SEQ_CST) != awaited) sched_yield();
}

// The main thread never sleeps but in the wait under test.
static void await_sleep_of_main(void) {
  char path[64], text[256] = "";
  snprintf(path, sizeof path, "/proc/self/task/%d/stat", getpid());
  while (strstr(text, ") S ") == NULL) {
    FILE* file = fopen(path, "r");
    if (fgets(text, sizeof text, file) == NULL) abort();
    fclose(file);
    sched_yield();
  }
}

static void hold(pthread_mutex_t* mutex, int first_stage) {
  pthread_mutex_lock(mutex);
  reach(first_stage);
  await_sleep_of_main();
  pthread_mutex_unlock(mutex);
  await(first_stage + 1);
}

static void* save(void* unused) {
  await(1);
  hold(&world, 2);
  hold(on_heap, 4);
  pthread_rwlock_rdlock(&table);
  reach(6);
  await_sleep_of_main();
  pthread_rwlock_unlock(&table);
  await(7);
  await_sleep_of_main();
  pthread_cond_signal(&loaded);
  await(8);
  await_sleep_of_main();
  sem_post(&jobs);
  await(9);
  hold(&marked, 10);
  {
    TL_ZONE("by hand");
    usleep(1000);
  }
  await_sleep_of_main();
  return unused;
}

__attribute__((noinline)) void take_from_heap(void) {
  pthread_mutex_lock(on_heap);
  pthread_mutex_unlock(on_heap);
}

int main(void) {
  on_heap = calloc(1, sizeof(pthread_mutex_t));
  sem_init(&jobs, 0, 0);
  pthread_t saver;
  pthread_create(&saver, NULL, save, NULL);
  pthread_setname_np(saver, "saver");
  reach(1);

  await(2);
  pthread_mutex_lock(&world);
  pthread_mutex_unlock(&world);
  reach(3);
  await(4);
  take_from_heap();
  reach(5);
  await(6);
  pthread_rwlock_wrlock(&table);
  pthread_rwlock_unlock(&table);

  pthread_mutex_lock(&quiet);
  reach(7);
  pthread_cond_wait(&loaded, &quiet);
  const struct timespec past = {1, 0};
  if (pthread_cond_timedwait(&loaded, &quiet, &past) != ETIMEDOUT) return 1;
  pthread_mutex_unlock(&quiet);
  reach(8);
  sem_wait(&jobs);
  reach(9);

  await(10);
  tl_lock_wait(&marked, "marked by hand");
  pthread_mutex_lock(&marked);
  tl_lock_acquired(&marked, "marked by hand");
  tl_lock_released(&marked);
  pthread_mutex_unlock(&marked);
  reach(11);
  return pthread_join(saver, NULL);
}
