// The calls that give a descriptor's number another meaning.

#include <fcntl.h>
#include <stdarg.h>
#include <sys/socket.h>
#include <unistd.h>

#include "preload/core/loan.h"
#include "preload/core/wrap.h"
#include "preload/files/descriptors.h"

WRAPPER(int, close, int fd) {
  forget_descriptor(fd);
  return ORIGINAL(close)(fd);
}

WRAPPER(int, dup2, int fd, int replaced) {
  if (fd != replaced) forget_descriptor(replaced);
  return ORIGINAL(dup2)(fd, replaced);
}

WRAPPER(int, dup3, int fd, int replaced, int flags) {
  if (fd != replaced) forget_descriptor(replaced);
  return ORIGINAL(dup3)(fd, replaced, flags);
}

// Some programs, such as those of libuv, close by a raw system call and get the same number again
// at once.
static int take_number(int fd) {
  forget_descriptor(fd);
  return fd;
}

#define OPEN(original_call)                                                         \
  va_list list;                                                                     \
  va_start(list, flags);                                                            \
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE; \
  const mode_t mode = has_mode ? va_arg(list, mode_t) : 0;                          \
  va_end(list);                                                                     \
  return take_number(original_call)

#define WRAP_OPENS(suffix)                                                      \
  WRAPPER(int, open##suffix, const char* path, int flags, ...) {                \
    OPEN(ORIGINAL(open##suffix)(path, flags, mode));                            \
  }                                                                             \
  WRAPPER(int, openat##suffix, int folder, const char* path, int flags, ...) {  \
    OPEN(ORIGINAL(openat##suffix)(folder, path, flags, mode));                  \
  }                                                                             \
  WRAPPER(int, __open##suffix##_2, const char* path, int flags) {               \
    return take_number(ORIGINAL(__open##suffix##_2)(path, flags));              \
  }                                                                             \
  WRAPPER(int, __openat##suffix##_2, int folder, const char* path, int flags) { \
    return take_number(ORIGINAL(__openat##suffix##_2)(folder, path, flags));    \
  }

WRAP_OPENS()
WRAP_OPENS(64)

WRAPPER(int, socket, int domain, int type, int protocol) {
  return take_number(ORIGINAL(socket)(domain, type, protocol));
}

// The client sees the reply end now. The close may come much later.
WRAPPER(int, shutdown, int fd, int how) {
  if (how == SHUT_WR || how == SHUT_RDWR) forget_descriptor(fd);
  return ORIGINAL(shutdown)(fd, how);
}

static int take_connection(int fd) {
  end_loan(kLoanOfRequest);
  return take_number(fd);
}

WRAPPER(int, accept, int fd, __SOCKADDR_ARG peer, socklen_t* peer_bytes) {
  return take_connection(ORIGINAL(accept)(fd, peer, peer_bytes));
}

WRAPPER(int, accept4, int fd, __SOCKADDR_ARG peer, socklen_t* peer_bytes, int flags) {
  return take_connection(ORIGINAL(accept4)(fd, peer, peer_bytes, flags));
}
