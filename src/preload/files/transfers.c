// Reads, writes and syncs: a file's become zones, and a socket's go to the HTTP server.

#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "preload/files/file_zones.h"
#include "preload/http/server.h"

static Descriptor* descriptor_of(int fd) {
  return is_active() ? describe(fd) : NULL;
}

static bool is_http(const Descriptor* descriptor) {
  return descriptor != NULL && descriptor->kind == kHttpSocket;
}

static void note_received(int fd, Descriptor* descriptor, Buffers buffers, ssize_t bytes) {
  if (bytes > 0 && descriptor != NULL && (descriptor->kind == kNewSocket || is_http(descriptor)))
    take_request_bytes(fd, descriptor, buffers, (size_t)bytes);
}

#define ONE(bytes, count) ((Buffers){&(struct iovec){(void*)(bytes), count}, 1})
#define MANY(parts, count) ((Buffers){parts, (size_t)(count)})

#define FILE_CALL(access, original_call)               \
  CALL(call, 0);                                       \
  begin_file_access(&call, descriptor_of(fd), access); \
  return (original_call)

// Bytes that are only peeked at will be read again.
#define RECEIVE(buffers, flags, original_call)                                                \
  Descriptor* descriptor = descriptor_of(fd);                                                 \
  CALL(call, 0);                                                                              \
  begin_file_access(&call, descriptor, kFileRead);                                            \
  const ssize_t result = (original_call);                                                     \
  if (result > 0 && ((flags) & (MSG_PEEK | MSG_OOB | MSG_ERRQUEUE)) == 0)                     \
    note_received(fd, descriptor, ((flags)&MSG_TRUNC) == 0 ? (buffers) : ONE(NULL, SIZE_MAX), \
                  result);                                                                    \
  return result

#define SEND(buffers, original_call)                                                            \
  Descriptor* descriptor = descriptor_of(fd);                                                   \
  CALL(call, 0);                                                                                \
  begin_file_access(&call, descriptor, kFileWrite);                                             \
  if (is_http(descriptor)) foresee_reply_bytes(descriptor, buffers);                            \
  const ssize_t result = (original_call);                                                       \
  if (result > 0 && is_http(descriptor)) take_reply_bytes(descriptor, buffers, (size_t)result); \
  return result

WRAPPER(ssize_t, read, int fd, void* bytes, size_t count) {
  RECEIVE(ONE(bytes, count), 0, ORIGINAL(read)(fd, bytes, count));
}

WRAPPER(ssize_t, __read_chk, int fd, void* bytes, size_t count, size_t capacity) {
  RECEIVE(ONE(bytes, count), 0, ORIGINAL(__read_chk)(fd, bytes, count, capacity));
}

WRAPPER(ssize_t, readv, int fd, const struct iovec* parts, int count) {
  RECEIVE(MANY(parts, count), 0, ORIGINAL(readv)(fd, parts, count));
}

WRAPPER(ssize_t, recv, int fd, void* bytes, size_t count, int flags) {
  RECEIVE(ONE(bytes, count), flags, ORIGINAL(recv)(fd, bytes, count, flags));
}

WRAPPER(ssize_t, __recv_chk, int fd, void* bytes, size_t count, size_t capacity, int flags) {
  RECEIVE(ONE(bytes, count), flags, ORIGINAL(__recv_chk)(fd, bytes, count, capacity, flags));
}

WRAPPER(ssize_t, recvfrom, int fd, void* bytes, size_t count, int flags, __SOCKADDR_ARG sender,
        socklen_t* sender_bytes) {
  RECEIVE(ONE(bytes, count), flags,
          ORIGINAL(recvfrom)(fd, bytes, count, flags, sender, sender_bytes));
}

WRAPPER(ssize_t, __recvfrom_chk, int fd, void* bytes, size_t count, size_t capacity, int flags,
        struct sockaddr* sender, socklen_t* sender_bytes) {
  RECEIVE(ONE(bytes, count), flags,
          ORIGINAL(__recvfrom_chk)(fd, bytes, count, capacity, flags, sender, sender_bytes));
}

WRAPPER(ssize_t, recvmsg, int fd, struct msghdr* message, int flags) {
  RECEIVE(MANY(message->msg_iov, message->msg_iovlen), flags,
          ORIGINAL(recvmsg)(fd, message, flags));
}

WRAPPER(ssize_t, write, int fd, const void* bytes, size_t count) {
  SEND(ONE(bytes, count), ORIGINAL(write)(fd, bytes, count));
}

WRAPPER(ssize_t, writev, int fd, const struct iovec* parts, int count) {
  SEND(MANY(parts, count > 0 ? count : 0), ORIGINAL(writev)(fd, parts, count));
}

WRAPPER(ssize_t, send, int fd, const void* bytes, size_t count, int flags) {
  SEND(ONE(bytes, count), ORIGINAL(send)(fd, bytes, count, flags));
}

WRAPPER(ssize_t, sendto, int fd, const void* bytes, size_t count, int flags,
        __CONST_SOCKADDR_ARG receiver, socklen_t receiver_bytes) {
  SEND(ONE(bytes, count), ORIGINAL(sendto)(fd, bytes, count, flags, receiver, receiver_bytes));
}

WRAPPER(ssize_t, sendmsg, int fd, const struct msghdr* message, int flags) {
  SEND(MANY(message->msg_iov, message->msg_iovlen), ORIGINAL(sendmsg)(fd, message, flags));
}

WRAPPER(ssize_t, sendfile, int fd, int source, off_t* offset, size_t count) {
  SEND(ONE(NULL, count), ORIGINAL(sendfile)(fd, source, offset, count));
}

WRAPPER(ssize_t, sendfile64, int fd, int source, off_t* offset, size_t count) {
  SEND(ONE(NULL, count), ORIGINAL(sendfile64)(fd, source, offset, count));
}

#define WRAP_AT_OFFSET(name, access, Bytes, Count)                         \
  WRAPPER(ssize_t, name, int fd, Bytes bytes, Count count, off_t offset) { \
    FILE_CALL(access, ORIGINAL(name)(fd, bytes, count, offset));           \
  }

WRAP_AT_OFFSET(pread, kFileRead, void*, size_t)
WRAP_AT_OFFSET(pread64, kFileRead, void*, size_t)
WRAP_AT_OFFSET(preadv, kFileRead, const struct iovec*, int)
WRAP_AT_OFFSET(preadv64, kFileRead, const struct iovec*, int)
WRAP_AT_OFFSET(pwrite, kFileWrite, const void*, size_t)
WRAP_AT_OFFSET(pwrite64, kFileWrite, const void*, size_t)
WRAP_AT_OFFSET(pwritev, kFileWrite, const struct iovec*, int)
WRAP_AT_OFFSET(pwritev64, kFileWrite, const struct iovec*, int)

#define WRAP_WITH_MORE(name, access, Bytes, Count, More)                              \
  WRAPPER(ssize_t, name, int fd, Bytes bytes, Count count, off_t offset, More more) { \
    FILE_CALL(access, ORIGINAL(name)(fd, bytes, count, offset, more));                \
  }

WRAP_WITH_MORE(__pread_chk, kFileRead, void*, size_t, size_t)
WRAP_WITH_MORE(__pread64_chk, kFileRead, void*, size_t, size_t)
WRAP_WITH_MORE(preadv2, kFileRead, const struct iovec*, int, int)
WRAP_WITH_MORE(preadv64v2, kFileRead, const struct iovec*, int, int)
WRAP_WITH_MORE(pwritev2, kFileWrite, const struct iovec*, int, int)
WRAP_WITH_MORE(pwritev64v2, kFileWrite, const struct iovec*, int, int)

WRAPPER(int, fsync, int fd) {
  FILE_CALL(kFileSync, ORIGINAL(fsync)(fd));
}

WRAPPER(int, fdatasync, int fd) {
  FILE_CALL(kFileSync, ORIGINAL(fdatasync)(fd));
}

WRAPPER(int, syncfs, int fd) {
  FILE_CALL(kFileSync, ORIGINAL(syncfs)(fd));
}
