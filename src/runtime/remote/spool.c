#include "runtime/remote/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "runtime/process.h"
#include "runtime/remote/outbox.h"
#include "runtime/remote/part.h"
#include "runtime/remote/spool_folder.h"

enum {
  // A writer looks at the folder again after this share of the cap. So about this many fit.
  kAllowancesPerLimit = 64,
  kEndOfFileBytes = kTlPacketHeadBytes + kTlPacketCheckBytes,
};

static struct Spool {
  uint64_t run;
  uint64_t file_count;
  TlDescriptor folder;  // While it is locked.
  TlDescriptor file;
  TlSpoolName name;  // Empty while there is no file.
  uint64_t file_bytes;
  uint64_t numbered_bytes;   // Those that came from the outbox.
  uint64_t allowance_bytes;  // May be written without a look at the folder.
  bool has_complained;
} spool;
static TlStreamPart part;

static TlSpoolResult failure(const char* cause) {
  if (!spool.has_complained) tl_rt_complain("cannot write to the folder of TICKLINE_SPOOL", cause);
  spool.has_complained = true;
  return kTlSpoolFailed;
}

static TlSpoolResult lock_folder(void) {
  if (spool.folder.fd != 0 || tl_rt_lock_spool_folder(&spool.folder)) return kTlSpoolDone;
  return errno == EWOULDBLOCK ? kTlSpoolBusy : failure(strerror(errno));
}

static uint64_t usual_allowance_bytes(void) {
  return tl_rt_process.settings.remote.spool_limit_bytes / kAllowancesPerLimit;
}

// The folder stays locked until the bytes are written, as others count on the usual allowance.
static TlSpoolResult claim_room(size_t bytes) {
  if (bytes + kEndOfFileBytes <= spool.allowance_bytes) return kTlSpoolDone;
  const TlSpoolResult locked = lock_folder();
  if (locked != kTlSpoolDone) return locked;
  const uint64_t wanted_bytes = bytes + usual_allowance_bytes();
  if (!tl_rt_make_spool_room(spool.folder.fd, spool.name.text, wanted_bytes,
                             usual_allowance_bytes())) {
    return failure("the files that are being written fill TICKLINE_SPOOL_LIMIT");
  }
  spool.allowance_bytes = wanted_bytes;
  return kTlSpoolDone;
}

static TlSpoolResult open_file(void) {
  spool.allowance_bytes = 0;
  const TlSpoolResult room = claim_room(0);
  if (room != kTlSpoolDone) return room;
  TlSpoolName name;
  snprintf(name.text, sizeof name.text, "%013" PRId64 "-%016" PRIx64 "-%06" PRIu64 "%s",
           tl_rt_unix_ns() / 1000000, spool.run, spool.file_count, TL_OPEN_SPOOL_SUFFIX);
  const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
  if (!tl_rt_keep_descriptor(&spool.file, openat(spool.folder.fd, name.text, flags, 0666)))
    return failure(strerror(errno));
  flock(spool.file.fd, LOCK_EX | LOCK_NB);
  spool.name = name;
  spool.file_bytes = spool.numbered_bytes = 0;
  tl_rt_begin_part(&part, spool.file_count++, "");
  return kTlSpoolDone;
}

// All or nothing, so that the file stays sound when the disk is full.
static bool append(const uint8_t* bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    const ssize_t written =
        pwrite(spool.file.fd, bytes + done, count - done, (off_t)(spool.file_bytes + done));
    if (written <= 0) {
      const int error = errno;
      if (done != 0 && ftruncate(spool.file.fd, (off_t)spool.file_bytes) != 0) return false;
      errno = error;
      return false;
    }
    done += (size_t)written;
  }
  spool.file_bytes += count;
  spool.allowance_bytes -= count;
  return true;
}

static TlSpoolResult finish_file(void) {
  if (spool.name.text[0] == '\0') return kTlSpoolDone;
  const TlSpoolResult locked = lock_folder();
  if (locked != kTlSpoolDone) return locked;
  if (spool.numbered_bytes == 0) {
    unlinkat(spool.folder.fd, spool.name.text, 0);
    --spool.file_count;
  } else {
    uint8_t bytes[kEndOfFileBytes];
    TlPacketWriter packet = tl_rt_begin_packet(bytes, kTlPacketEndOfFile);
    if (tl_rt_descriptor_is_ours(&spool.file)) append(bytes, tl_rt_end_packet(&packet));
    tl_rt_finish_spool_name(spool.folder.fd, spool.name);
  }
  tl_rt_close_descriptor(&spool.file);
  spool.name.text[0] = '\0';
  return kTlSpoolDone;
}

// However many definitions each file repeats, at least half of it is events.
static bool is_file_full(void) {
  return spool.file_bytes >= tl_rt_process.settings.remote.spool_file_bytes &&
         2 * spool.numbered_bytes >= spool.file_bytes;
}

// A process that records nothing leaves no file.
static bool has_events(void) {
  if (tl_rt_outbox_is_half_full()) return true;
  for (uint64_t at = tl_rt_outbox_head(); at < tl_rt_outbox_tail();
       at += tl_rt_packet_bytes(tl_rt_outbox_at(at))) {
    const uint8_t type = *tl_rt_outbox_at(at);
    if (type != kTlPacketClock && (type != kTlPacketEnd || spool.file_count != 0)) return true;
  }
  return false;
}

// Sets `*is_done` if there was nothing to write.
static TlSpoolResult write_next(bool* is_done) {
  if (spool.name.text[0] == '\0') {
    *is_done = !has_events();
    if (*is_done) return kTlSpoolDone;
    const TlSpoolResult opened = open_file();
    if (opened != kTlSpoolDone) return opened;
  }
  if (is_file_full()) return finish_file();
  const uint8_t* bytes;
  const size_t count = tl_rt_part_next(&part, &bytes);
  *is_done = count == 0;
  if (*is_done) return kTlSpoolDone;
  if (!tl_rt_descriptor_is_ours(&spool.file)) return finish_file();
  const TlSpoolResult room = claim_room(count);
  if (room == kTlSpoolBusy) return room;
  if (room == kTlSpoolFailed || !append(bytes, count)) {
    const TlSpoolResult result = failure(strerror(errno));
    finish_file();
    return result;
  }
  if (!tl_rt_part_is_in_own(&part)) spool.numbered_bytes += count;
  tl_rt_part_sent(&part, count);
  tl_rt_outbox_release(UINT64_MAX, part.position);
  return kTlSpoolDone;
}

void tl_rt_start_spool(uint64_t run) {
  spool = (struct Spool){.run = run};
}

void tl_rt_forget_spool(void) {
  tl_rt_close_descriptor(&spool.folder);
  tl_rt_close_descriptor(&spool.file);
}

TlSpoolResult tl_rt_write_spool(void) {
  TlSpoolResult result = kTlSpoolDone;
  for (bool is_done = false; !is_done && result == kTlSpoolDone;) {
    result = write_next(&is_done);
    tl_rt_unlock_spool_folder(&spool.folder);
  }
  return result;
}

TlSpoolResult tl_rt_finish_spool_file(void) {
  const TlSpoolResult result = finish_file();
  tl_rt_unlock_spool_folder(&spool.folder);
  return result;
}

TlSpoolResult tl_rt_hand_over_spool(void) {
  const TlSpoolResult locked = lock_folder();
  if (locked != kTlSpoolDone) return locked;
  tl_rt_hand_over_spool_folder(spool.folder.fd);
  tl_rt_make_spool_room(spool.folder.fd, spool.name.text, 0, usual_allowance_bytes());
  tl_rt_unlock_spool_folder(&spool.folder);
  return kTlSpoolDone;
}
