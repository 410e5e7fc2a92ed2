// A request wakes an idle worker, which then sleeps as its job. With an argument, a busy worker
// gets to the queue first, "before" or "after" the signal, so the woken one's job must be another.

#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_job = PTHREAD_COND_INITIALIZER;
static int waiters;

static void wait_for_job(void) {
  pthread_mutex_lock(&mutex);
  ++waiters;
  pthread_cond_wait(&has_job, &mutex);
  pthread_mutex_unlock(&mutex);
}

static void lock_once_waiting(int count) {
  for (pthread_mutex_lock(&mutex); waiters != count; pthread_mutex_lock(&mutex)) {
    pthread_mutex_unlock(&mutex);
    sched_yield();
  }
}

static void* work(void* turn) {
  lock_once_waiting(1);
  pthread_cond_signal(&has_job);
  pthread_mutex_unlock(&mutex);
  char byte;
  if (read(*(int*)turn, &byte, 1) == 1) wait_for_job();
  usleep(1);
  return NULL;
}

static void* serve(void* unused) {
  static const char kRequest[] = "GET / HTTP/1.1\r\n\r\n";
  int pair[2];
  char bytes[64];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 &&
      write(pair[1], kRequest, sizeof kRequest - 1) > 0 && read(pair[0], bytes, sizeof bytes) > 0)
    pthread_cond_signal(&has_job);
  return unused;
}

static void* run_server(void* unused) {
  pthread_t server;
  pthread_create(&server, NULL, serve, NULL);
  pthread_join(server, NULL);
  return unused;
}

static void* wake_without_theft(void* unused) {
  lock_once_waiting(2);
  pthread_mutex_unlock(&mutex);
  return run_server(unused);
}

static void* wake_for_two_jobs(void* unused) {
  pthread_mutex_lock(&mutex);
  run_server(NULL);
  pthread_cond_signal(&has_job);
  pthread_mutex_unlock(&mutex);
  return unused;
}

int main(int count, char** arguments) {
  int turn[2];
  pthread_t worker, waker;
  if (pipe(turn) != 0) return 1;
  pthread_create(&worker, NULL, work, &turn[0]);
  wait_for_job();
  if (write(turn[1], "", 1) != 1) return 1;
  if (count > 1 && strcmp(arguments[1], "before") == 0) {
    lock_once_waiting(2);
    pthread_mutex_unlock(&mutex);
    pthread_create(&waker, NULL, wake_for_two_jobs, NULL);
    pthread_join(waker, NULL);
  } else if (count > 1) {
    lock_once_waiting(2);
    run_server(NULL);
    pthread_mutex_unlock(&mutex);
  } else {
    pthread_create(&waker, NULL, wake_without_theft, NULL);
    pthread_join(waker, NULL);
  }
  return pthread_join(worker, NULL);
}
