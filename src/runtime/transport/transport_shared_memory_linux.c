// The program's side of wire/handshake.h.

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "runtime/command_line.h"
#include "runtime/platform/platform.h"
#include "runtime/transport/transport.h"
#include "wire/definition.h"

enum {
  kPageBytes = 4096,
  kSmallChunkBytes = 4096,
  kLargeChunkBytes = 256 << 10,
  // Taking a chunk runs cold code and costs some microseconds. With large chunks alone, a busy
  // thread does that often enough to set the 99.99th percentile of a zone's cost.
  kHugeChunkBytes = 2 << 20,
  kLeastPoolWithHugeChunks = 32 << 20,
  kLeastLargeChunkBytes = 32 << 10,  // Holds the largest record.
  kLeastPoolBytes = 16 << 10,
  // A page costs microseconds, so only enough is touched here to last until the recorder takes
  // over.
  kWarmArenaBytes = 16 << 10,
  kWarmSmallBytes = 128 << 10,
  kWarmLargeBytes = 768 << 10,
  kConnectTimeoutSeconds = 2,
};

static uint64_t smaller(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

// A quarter of the pool is small chunks, so that thousands of threads can each hold one, and
// a quarter is huge ones.
static TlSegmentLayout plan_layout(uint64_t pool_bytes, uint64_t arena_bytes) {
  uint32_t large_bytes = kLargeChunkBytes;
  while (large_bytes > kLeastLargeChunkBytes && pool_bytes / large_bytes < 64) large_bytes /= 2;
  const uint64_t small_share = smaller(pool_bytes / 4, kTlMaxChunksPerRegion * kSmallChunkBytes);
  const uint64_t huge_count =
      pool_bytes < kLeastPoolWithHugeChunks ? 0 : pool_bytes / 4 / kHugeChunkBytes;
  pool_bytes -= huge_count * kHugeChunkBytes;
  const uint64_t large_count = (pool_bytes - small_share) / large_bytes;
  const uint64_t small_count =
      smaller((pool_bytes - large_count * large_bytes) / kSmallChunkBytes, kTlMaxChunksPerRegion);

  const uint64_t arena_offset = (sizeof(TlSegmentHeader) / kPageBytes + 1) * kPageBytes;
  const uint64_t small_offset = arena_offset + arena_bytes;
  const uint64_t large_offset = small_offset + small_count * kSmallChunkBytes;
  const uint64_t huge_offset = large_offset + large_count * large_bytes;
  const uint64_t table_offset = huge_offset + huge_count * kHugeChunkBytes;
  return (TlSegmentLayout){
      .total_bytes = table_offset + (sizeof(TlStatTable) / kPageBytes + 1) * kPageBytes,
      .stat_table_offset = table_offset,
      .arena_offset = arena_offset,
      .arena_bytes = arena_bytes,
      .regions = {{small_offset, kSmallChunkBytes, (uint32_t)small_count},
                  {large_offset, large_bytes, (uint32_t)large_count},
                  {huge_offset, kHugeChunkBytes, (uint32_t)huge_count}},
  };
}

// Halves the segment until it fits the process's limits. Returns an errno, or 0.
static int map_segment(int fd, uint64_t pool_bytes, uint64_t least_arena_bytes,
                       TlSegment* segment) {
  // Growing a file beyond this limit would raise SIGXFSZ.
  struct rlimit file_limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &file_limit);
  // A small buffer gets a small arena, for programs that must fit a limit on locked memory.
  uint64_t arena_bytes = kTlMaxArenaBytes;
  while (arena_bytes > 8 * pool_bytes && arena_bytes / 2 >= least_arena_bytes) arena_bytes /= 2;
  int error = EFBIG;
  while (pool_bytes >= kLeastPoolBytes && arena_bytes >= least_arena_bytes) {
    segment->layout = plan_layout(pool_bytes, arena_bytes);
    const uint64_t bytes = segment->layout.total_bytes;
    if (bytes <= file_limit.rlim_cur && bytes <= SIZE_MAX && ftruncate(fd, (off_t)bytes) == 0) {
      void* memory = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
      if (memory != MAP_FAILED) {
        madvise(memory, (size_t)bytes, MADV_DONTDUMP);
        segment->header = memory;
        return 0;
      }
      error = errno;
    }
    if (arena_bytes >= pool_bytes && arena_bytes / 2 >= least_arena_bytes) {
      arena_bytes /= 2;
    } else {
      pool_bytes /= 2;
    }
  }
  return error;
}

static void warm(const TlSegment* segment, uint64_t offset, uint64_t bytes) {
  char* const start = (char*)segment->header + offset;
#ifdef MADV_POPULATE_WRITE
  if (madvise(start, (size_t)bytes, MADV_POPULATE_WRITE) == 0) return;
#endif
  for (uint64_t at = 0; at < bytes; at += kPageBytes) ((volatile char*)start)[at] = 0;
}

static void warm_region(const TlSegment* segment, TlRegionIndex index, uint64_t bytes) {
  const TlRegionLayout* region = &segment->layout.regions[index];
  warm(segment, region->offset,
       smaller(bytes, (uint64_t)region->chunk_count * region->chunk_bytes));
}

static void warm_first_pages(const TlSegment* segment) {
  const TlSegmentLayout* layout = &segment->layout;
  warm(segment, 0, layout->arena_offset + smaller(kWarmArenaBytes, layout->arena_bytes));
  warm_region(segment, kTlSmallChunks, kWarmSmallBytes);
  warm_region(segment, kTlLargeChunks, kWarmLargeBytes);
}

// Returns the memfd, or -1 with errno set.
static int create_segment(uint64_t pool_bytes, uint64_t least_arena_bytes, TlSegment* segment) {
  const int fd = (int)syscall(SYS_memfd_create, "tickline", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (fd < 0) return -1;
  const int error = map_segment(fd, pool_bytes, least_arena_bytes, segment);
  if (error != 0) {
    close(fd);
    errno = error;
    return -1;
  }
  // The recorder would get SIGBUS from a file that shrank.
  fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL);
  segment->header->front_guard = kTlSegmentGuard;
  segment->header->back_guard = kTlSegmentGuard;
  return fd;
}

// Returns false if there is no memory.
static bool map_steady_header(int fd, TlSegment* segment) {
  static void* address;
  void* memory = mmap(address, sizeof(TlSegmentHeader), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_POPULATE | (address != NULL ? MAP_FIXED : 0), fd, 0);
  if (memory == MAP_FAILED) return false;
  segment->steady_header = address = memory;
  return true;
}

static bool connect_to(int fd, const char* name, bool is_abstract) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  const size_t name_bytes = strlen(name);
  memcpy(address.sun_path + is_abstract, name, name_bytes);
  const size_t address_bytes = offsetof(struct sockaddr_un, sun_path) + name_bytes + 1;
  return connect(fd, (const struct sockaddr*)&address, (socklen_t)address_bytes) == 0;
}

// Anybody may take the name of a recorder that has ended. From another pid namespace, the recorder
// has pid 0.
static bool peer_is_recorder(int fd, const TlSettings* settings) {
  struct ucred peer;
  socklen_t bytes = sizeof peer;
  return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &bytes) == 0 &&
         (peer.pid == 0 || (uint64_t)peer.pid == settings->recorder_pid);
}

// Returns a socket, or -1 with errno set: ECONNREFUSED if there is no recorder.
static int connect_to_recorder(const TlSettings* settings, int socket_flags) {
  const int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | socket_flags, 0);
  if (fd < 0) return -1;
  const struct timeval timeout = {.tv_sec = kConnectTimeoutSeconds};
  setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  bool connected = connect_to(fd, settings->socket_name, true);
  if (!connected && errno == ECONNREFUSED && settings->socket_path[0] != '\0') {
    connected = connect_to(fd, settings->socket_path, false);
  }
  if (connected && peer_is_recorder(fd, settings)) return fd;
  const bool recorder_is_busy = !connected && errno == EAGAIN;
  close(fd);
  errno = recorder_is_busy ? EAGAIN : ECONNREFUSED;
  return -1;
}

static bool send_hello(const TlSettings* settings, int socket_fd, TlHello* hello, int segment_fd) {
  // Not on the stack: a forked child may attach from a signal handler on a small one.
  static char command[kTlMaxCommandBytes];
  struct iovec parts[] = {{hello, sizeof *hello},
                          {command, tl_rt_stored_command_line(settings, command, sizeof command)}};
  struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof segment_fd)] = {0};
  if (segment_fd >= 0) {
    message.msg_control = control;
    message.msg_controllen = sizeof control;
    struct cmsghdr* rights = CMSG_FIRSTHDR(&message);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof segment_fd);
    memcpy(CMSG_DATA(rights), &segment_fd, sizeof segment_fd);
  }
  return sendmsg(socket_fd, &message, MSG_NOSIGNAL) >= 0;
}

static TlHello describe_process(const TlSettings* settings, TlClockKind clock) {
  TlHello hello = {
      .version = kTlWireVersion,
      .hello_bytes = sizeof hello,
      .clock = clock,
      .main_tid = (uint64_t)getpid(),
      .image = tl_rt_image_id(),
  };
  memcpy(hello.token, settings->token, sizeof hello.token);
  memcpy(hello.service, settings->service, sizeof hello.service);
  return hello;
}

bool tl_rt_attach(const TlSettings* settings, TlClockKind clock, uint64_t least_arena_bytes,
                  void (*fill)(const TlSegment* segment), TlSegment* segment) {
  const TlCallerState caller = tl_rt_shield_caller();
  bool attached = false;
  segment->is_frugal = false;
  const int socket_fd = connect_to_recorder(settings, 0);
  if (socket_fd >= 0) {
    TlHello hello = describe_process(settings, clock);
    const int segment_fd = create_segment(settings->buffer_bytes, least_arena_bytes, segment);
    if (segment_fd < 0) {
      hello.error = errno;
      send_hello(settings, socket_fd, &hello, -1);
    } else {
      warm_first_pages(segment);
      hello.address = (uintptr_t)segment->header;
      hello.layout = segment->layout;
      fill(segment);
      attached = map_steady_header(segment_fd, segment) &&
                 send_hello(settings, socket_fd, &hello, segment_fd);
      if (!attached) {
        hello.error = errno;
        send_hello(settings, socket_fd, &hello, -1);
        tl_rt_release_segment(segment);
      }
      close(segment_fd);
    }
    close(socket_fd);
  }
  tl_rt_restore_caller(caller);
  return attached;
}

int tl_rt_create_kept_segment(const TlSettings* settings, uint64_t least_arena_bytes,
                              void (*fill)(const TlSegment* segment), TlSegment* segment) {
  segment->is_frugal = false;
  const int fd = create_segment(settings->buffer_bytes, least_arena_bytes, segment);
  if (fd < 0) return -1;
  fill(segment);
  if (map_steady_header(fd, segment)) return fd;
  close(fd);
  return -1;
}

bool tl_rt_send_segment(int socket_fd, const TlSettings* settings, TlClockKind clock,
                        const TlSegment* segment, int segment_fd) {
  TlHello hello = describe_process(settings, clock);
  hello.address = (uintptr_t)segment->header;
  hello.layout = segment->layout;
  return send_hello(settings, socket_fd, &hello, segment_fd);
}

void tl_rt_release_segment(const TlSegment* segment) {
  munmap(segment->header, (size_t)segment->layout.total_bytes);
}

bool tl_rt_recorder_is_gone(const TlSettings* settings) {
  const TlCallerState caller = tl_rt_shield_caller();
  const int fd = connect_to_recorder(settings, SOCK_NONBLOCK);
  const bool is_gone = fd < 0 && errno == ECONNREFUSED;
  if (fd >= 0) close(fd);
  tl_rt_restore_caller(caller);
  return is_gone;
}
