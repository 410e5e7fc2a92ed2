#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>

#include "runtime/platform/platform_posix.h"
#include "runtime/platform/platform_sockets.h"

#ifdef __APPLE__

enum { kSendFlags = 0 };

static int open_socket(int family) {
  const int fd = socket(family, SOCK_STREAM, 0);
  if (fd < 0) return fd;
  const int on = 1;
  fcntl(fd, F_SETFD, FD_CLOEXEC);
  fcntl(fd, F_SETFL, O_NONBLOCK);
  setsockopt(fd, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  return fd;
}

#else

enum { kSendFlags = MSG_NOSIGNAL | MSG_DONTWAIT };

static int open_socket(int family) {
  return socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

#endif

bool tl_rt_start_sockets(void) {
  return true;
}

bool tl_rt_begin_connecting(TlDescriptor* opened, const TlAddress* address) {
  TlSystemAddress target;
  memcpy(&target, address->system_form, sizeof target);
  if (!tl_rt_keep_descriptor(opened, open_socket(target.any.sa_family))) return false;
  const int on = 1;
  setsockopt(tl_rt_fd(opened), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return connect(tl_rt_fd(opened), &target.any, (socklen_t)address->size_bytes) == 0 ||
         errno == EINPROGRESS;
}

TlIoResult tl_rt_finish_connecting(const TlDescriptor* socket) {
  struct pollfd wait = {tl_rt_fd(socket), POLLOUT, 0};
  if (poll(&wait, 1, 0) <= 0) return kTlIoBusy;
  return wait.revents == POLLOUT ? kTlIoDone : kTlIoFailed;
}

static TlIoResult result_of(ssize_t moved_bytes, size_t* count) {
  *count = moved_bytes > 0 ? (size_t)moved_bytes : 0;
  if (moved_bytes > 0) return kTlIoDone;
  return moved_bytes < 0 && (errno == EAGAIN || errno == EINTR) ? kTlIoBusy : kTlIoFailed;
}

TlIoResult tl_rt_send(const TlDescriptor* socket, const uint8_t* bytes, size_t* count) {
  return result_of(send(tl_rt_fd(socket), bytes, *count, kSendFlags), count);
}

TlIoResult tl_rt_receive(const TlDescriptor* socket, uint8_t* bytes, size_t* count) {
  return result_of(recv(tl_rt_fd(socket), bytes, *count, MSG_DONTWAIT), count);
}

void tl_rt_wait_for_socket(TlSocketWait wait, int timeout_ms) {
  struct pollfd entry = {wait.socket.number != 0 ? tl_rt_fd(&wait.socket) : -1,
                         (short)(POLLIN | (wait.wants_to_write ? POLLOUT : 0)), 0};
  poll(&entry, 1, timeout_ms);
}
