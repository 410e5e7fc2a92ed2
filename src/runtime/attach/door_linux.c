#include "runtime/attach/door.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "context/machine_clock.h"
#include "runtime/attach/recording.h"
#include "runtime/platform/platform_posix.h"
#include "runtime/platform/thread_local.h"
#include "runtime/process.h"
#include "wire/attach.h"

enum {
  kBacklog = 16,
  kStackBytes = 128 << 10,
  // This often it looks whether the program has closed its descriptors, or ended its other threads.
  kLookMs = 1000,
  kPauseAfterErrorNs = 100000000,
};

static struct Door {
  TlDescriptor listener;
  TlDescriptor segment;
  TlDescriptor recorder;
  int32_t recorder_pid;
  bool is_recording;
} door;

static bool listen_for_recorders(void) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  const int name_bytes = snprintf(address.sun_path + 1, sizeof address.sun_path - 1,
                                  TL_ATTACH_SOCKET_PREFIX "%d", (int)getpid());
  const size_t address_bytes = offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)name_bytes;
  const int type = SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK;
  if (!tl_rt_keep_descriptor(&door.listener, socket(AF_UNIX, type, 0))) return false;
  const int fd = tl_rt_fd(&door.listener);
  if (bind(fd, (const struct sockaddr*)&address, (socklen_t)address_bytes) == 0 &&
      listen(fd, kBacklog) == 0) {
    return true;
  }
  tl_rt_close_descriptor(&door.listener);
  return false;
}

static bool answer(const TlDescriptor* peer, TlAttachAnswer message) {
  return send(tl_rt_fd(peer), &message, sizeof message, MSG_NOSIGNAL) == sizeof message;
}

static void part_with_recorder(void) {
  if (door.is_recording) tl_rt_end_attached_recording();
  door.is_recording = false;
  tl_rt_close_descriptor(&door.recorder);
}

static void hear_recorder(void) {
  static TlAttachRequest request;
  request = (TlAttachRequest){0};
  const ssize_t bytes = recv(tl_rt_fd(&door.recorder), &request, sizeof request, 0);
  if (bytes < 0 && (errno == EAGAIN || errno == EINTR)) return;
  if (bytes > 0 && door.is_recording) return;  // A later recorder may have more to say.
  if (bytes < (ssize_t)sizeof request || !tl_rt_descriptor_is_ours(&door.segment))
    return part_with_recorder();
  request.group_rules[kTlMaxGroupRuleBytes] = '\0';
  door.is_recording = true;
  const uint64_t first_thread =
      tl_rt_begin_attached_recording(request.lossless != 0, request.group_rules);
  const TlProcess* process = &tl_rt_process;
  if (!answer(&door.recorder, (TlAttachAnswer){.first_thread = first_thread}) ||
      !tl_rt_send_segment(tl_rt_fd(&door.recorder), &process->settings, process->clock,
                          &process->segment, tl_rt_fd(&door.segment))) {
    part_with_recorder();
  }
}

static TlAttachVerdict judge(const struct ucred* peer) {
  if (peer->uid != geteuid()) return kTlAttachOtherUser;
  if (door.recorder.number != 0) hear_recorder();  // It may have left just now.
  if (door.recorder.number != 0) return kTlAttachBusy;
  return tl_rt_descriptor_is_ours(&door.segment) ? kTlAttachYes : kTlAttachLostSegment;
}

static void greet_caller(void) {
  TlDescriptor caller;
  const int fd = accept4(tl_rt_fd(&door.listener), NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
  // Out of descriptors, the caller would keep the socket readable.
  if (!tl_rt_keep_descriptor(&caller, fd)) return tl_rt_sleep(kPauseAfterErrorNs);
  struct ucred peer;
  socklen_t bytes = sizeof peer;
  if (getsockopt(tl_rt_fd(&caller), SOL_SOCKET, SO_PEERCRED, &peer, &bytes) == 0) {
    const TlAttachVerdict verdict = judge(&peer);
    const TlAttachAnswer message = {verdict, verdict == kTlAttachBusy ? door.recorder_pid : 0, 0};
    if (answer(&caller, message) && verdict == kTlAttachYes) {
      door.recorder = caller;
      door.recorder_pid = peer.pid;
      return;
    }
  }
  tl_rt_close_descriptor(&caller);
}

static struct pollfd interest_in(const TlDescriptor* socket) {
  return (struct pollfd){.fd = socket->number != 0 ? tl_rt_fd(socket) : -1, .events = POLLIN};
}

static void* keep_door(void* unused) {
  tl_rt_this_thread()->cursor.state = TL_IMPL_THREAD_IS_OURS;
  while (!tl_rt_is_last_thread()) {
    struct pollfd sockets[] = {interest_in(&door.recorder), interest_in(&door.listener)};
    if (poll(sockets, 2, kLookMs) < 0) tl_rt_sleep(kPauseAfterErrorNs);
    if (!tl_rt_descriptor_is_ours(&door.recorder)) {
      part_with_recorder();
    } else if (sockets[0].revents != 0) {
      hear_recorder();
    }
    if (!tl_rt_descriptor_is_ours(&door.listener)) {
      door.listener.number = 0;
      listen_for_recorders();
    } else if (sockets[1].revents != 0) {
      greet_caller();
    }
  }
  return unused;
}

const char* tl_rt_why_not_attachable(void) {
  if (getauxval(AT_SECURE) != 0) return "the program has more rights than the user who started it";
  if (tl_rt_clock_identity() != tl_machine_clock_identity())
    return "the program has a clock of its own";
  return NULL;
}

bool tl_rt_prepare_door(const TlSettings* settings, uint64_t least_arena_bytes,
                        void (*fill)(const TlSegment* segment), TlSegment* segment) {
  if (listen_for_recorders() &&
      tl_rt_keep_descriptor(
          &door.segment, tl_rt_create_kept_segment(settings, least_arena_bytes, fill, segment))) {
    return true;
  }
  tl_rt_forget_door();
  return false;
}

bool tl_rt_open_door(void) {
  tl_rt_watch_for_last_thread();
  if (tl_rt_start_thread(keep_door, "tickline-attach", kStackBytes)) return true;
  tl_rt_forget_door();
  return false;
}

void tl_rt_forget_door(void) {
  tl_rt_close_descriptor(&door.listener);
  tl_rt_close_descriptor(&door.segment);
  tl_rt_close_descriptor(&door.recorder);
  door.is_recording = false;
}
