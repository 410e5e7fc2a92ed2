// Prints what it sees in the corners of the wrapped calls. It must print the same under --auto.

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHOW(call)                                      \
  do {                                                  \
    errno = EDOM;                                       \
    const long shown = (long)(call);                    \
    const int error = errno;                            \
    printf("%s: %ld, errno %d\n", #call, shown, error); \
  } while (0)

static pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static sem_t semaphore;
static int idle_pipe[2];
static int file;
static sigjmp_buf escape;
static const struct timespec kPast = {1, 0};
static const struct timespec kInvalid = {1, -1};

static void use_files(void) {
  char bytes[8] = "";
  file = open("data", O_RDWR | O_CREAT | O_TRUNC, 0600);
  SHOW(write(file, "abcdef", 6));
  SHOW(pread(file, bytes, 3, 2));
  SHOW(fsync(file));
  SHOW(read(file, bytes, 1));
  SHOW(read(-1, bytes, 1));
  SHOW(write(999, bytes, 1));
  SHOW(fsync(idle_pipe[0]));
  SHOW(close(998));
  FILE* stream = fopen("data", "r+");
  SHOW(fread(bytes, 1, 4, stream));
  SHOW(fseek(stream, 0, SEEK_END) || fwrite("gh", 1, 2, stream) != 2);
  SHOW(fclose(stream));
  printf("%s\n", bytes);

  int pair[2];
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, pair);
  SHOW(recv(pair[0], bytes, 4, 0));
  SHOW(send(pair[1], "GET / HTTP/1.1\r\n\r\n", 18, 0));
  SHOW(recv(pair[0], bytes, 4, MSG_PEEK));
  SHOW(recv(pair[0], bytes, 4, 0));
  SHOW(send(pair[0], "no reply\n", 9, 0));
  SHOW(close(pair[0]));
}

static void* die_holding(void* robust) {
  pthread_mutex_lock(robust);
  return NULL;
}

static void use_locks(void) {
  SHOW(pthread_mutex_unlock(&mutex));
  SHOW(pthread_mutex_lock(&mutex));
  SHOW(pthread_mutex_lock(&mutex));
  SHOW(pthread_mutex_trylock(&mutex));
  SHOW(pthread_cond_timedwait(&never, &mutex, &kPast));
  SHOW(pthread_cond_timedwait(&never, &mutex, &kInvalid));
  SHOW(pthread_mutex_unlock(&mutex));
  SHOW(pthread_mutex_clocklock(&mutex, CLOCK_TAI, &kPast));
  SHOW(sem_timedwait(&semaphore, &kPast));
  SHOW(pthread_join(pthread_self(), NULL));
  SHOW(nanosleep(&kInvalid, NULL));
  pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
  SHOW(pthread_rwlock_timedrdlock(&lock, &kInvalid));
  SHOW(pthread_rwlock_wrlock(&lock));
  SHOW(pthread_rwlock_rdlock(&lock));

  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  static pthread_mutex_t robust;
  pthread_mutex_init(&robust, &attributes);
  pthread_t thread;
  pthread_create(&thread, NULL, die_holding, &robust);
  pthread_join(thread, NULL);
  SHOW(pthread_mutex_lock(&robust));
  SHOW(pthread_mutex_unlock(&robust));
  SHOW(pthread_mutex_lock(&robust));
  SHOW(pthread_mutex_lock(&robust));
}

static void report_cleanup(void* way) {
  printf("cleaned up after %s, unlock gives %d\n", (const char*)way, pthread_mutex_unlock(&mutex));
}

static void* block(void* way) {
  char byte;
  pthread_cleanup_push(report_cleanup, way);
  if (strcmp(way, "read") == 0) SHOW(read(idle_pipe[0], &byte, 1));
  if (strcmp(way, "sleep") == 0) SHOW(sleep(1000));
  if (strcmp(way, "semaphore") == 0) SHOW(sem_wait(&semaphore));
  if (strcmp(way, "condition") == 0 && pthread_mutex_lock(&mutex) == 0)
    SHOW(pthread_cond_wait(&never, &mutex));
  pthread_exit(way);
  pthread_cleanup_pop(0);
}

static void cancel_threads(void) {
  static const char* const kWays[] = {"read", "sleep", "semaphore", "condition", "exit"};
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN + 16384);
  for (int index = 0; index < 5; ++index) {
    pthread_t thread;
    void* result;
    SHOW(pthread_create(&thread, &small, block, (void*)kWays[index]));
    if (index != 4) pthread_cancel(thread);
    pthread_join(thread, &result);
    printf("%s\n", result == PTHREAD_CANCELED ? "cancelled" : (const char*)result);
  }
}

static void write_in_handler(int number) {
  if (write(file, &number, 1) != 1) abort();
}

static void jump_from_handler(int number) {
  siglongjmp(escape, number);
}

// The timer repeats, in case it fires before the call blocks.
static void arm(void (*handler)(int)) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler != NULL ? handler : SIG_IGN}, NULL);
  const struct timeval period = {0, handler != NULL ? 20000 : 0};
  setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

static void take_signals(void) {
  char byte;
  arm(write_in_handler);
  SHOW(read(idle_pipe[0], &byte, 1));
  SHOW(usleep(900000000));
  SHOW(sem_wait(&semaphore));
  if (sigsetjmp(escape, 0) == 0) {
    arm(jump_from_handler);
    sleep(1000);
  }
  arm(NULL);
  SHOW(fdatasync(file));
}

static void start_children(void) {
  int status = 0;
  fflush(stdout);
  if (fork() == 0) _exit(pwrite(file, "x", 1, 0) == 1 && usleep(1) == 0 ? 3 : 1);
  SHOW(wait(&status) > 0 ? status : -1);
  char* const command[] = {"sh", "-c", "exit 4", NULL};
  if (vfork() == 0) {  // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    execvp(command[0], command);
    _exit(1);
  }
  SHOW(wait(&status) > 0 ? status : -1);
  pid_t child;
  SHOW(posix_spawnp(&child, "no such program", NULL, NULL, command, environ));
  SHOW(execv("/no/such/program", command));
}

#ifdef __x86_64__
// This version keeps a pointer in the first word, where the newer one counts its waiters.
int old_cond_timedwait(pthread_cond_t*, pthread_mutex_t*, const struct timespec*);
__asm__(".symver old_cond_timedwait, pthread_cond_timedwait@GLIBC_2.2.5");

static void use_old_version(void) {
  static union {
    pthread_cond_t condition;
    uintptr_t words[6];
  } old;
  pthread_mutex_lock(&mutex);
  SHOW(old_cond_timedwait(&old.condition, &mutex, &kPast));
  pthread_mutex_unlock(&mutex);
  printf("a pointer: %d\n", old.words[0] > 4096);
}
#else
static void use_old_version(void) {}
#endif

int main(void) {
  if (pipe(idle_pipe) != 0 || sem_init(&semaphore, 0, 0) != 0) return 1;
  printf("first descriptor %d, dlerror %d\n", idle_pipe[0], dlerror() != NULL);
  use_files();
  use_locks();
  cancel_threads();
  take_signals();
  start_children();
  use_old_version();
  return 5;
}
