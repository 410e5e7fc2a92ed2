// The calls that give a descriptor's number another meaning.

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

// Some servers close by a raw system call, and get the same number again at once.
static int take_connection(int fd) {
  end_loan(kLoanOfRequest);
  forget_descriptor(fd);
  return fd;
}

WRAPPER(int, accept, int fd, __SOCKADDR_ARG peer, socklen_t* peer_bytes) {
  return take_connection(ORIGINAL(accept)(fd, peer, peer_bytes));
}

WRAPPER(int, accept4, int fd, __SOCKADDR_ARG peer, socklen_t* peer_bytes, int flags) {
  return take_connection(ORIGINAL(accept4)(fd, peer, peer_bytes, flags));
}
