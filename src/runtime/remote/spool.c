#include "runtime/remote/spool.h"

#include <inttypes.h>
#include <stdio.h>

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

static TlIoResult failure(const char* cause) {
  const char* what = tl_rt_process.settings.is_from_call
                         ? "cannot write to the folder of tl_start_recording"
                         : "cannot write to the folder of TICKLINE_SPOOL";
  if (!spool.has_complained) tl_rt_complain(what, cause);
  spool.has_complained = true;
  return kTlIoFailed;
}

static TlIoResult lock_folder(void) {
  if (spool.folder.number != 0) return kTlIoDone;
  const TlIoResult result =
      tl_rt_lock_folder(&spool.folder, tl_rt_process.settings.remote.spool_folder);
  return result == kTlIoFailed ? failure(tl_rt_io_failure()) : result;
}

static uint64_t usual_allowance_bytes(void) {
  return tl_rt_process.settings.remote.spool_limit_bytes / kAllowancesPerLimit;
}

// The folder stays locked until the bytes are written, as others count on the usual allowance.
static TlIoResult claim_room(size_t bytes) {
  if (bytes + kEndOfFileBytes <= spool.allowance_bytes) return kTlIoDone;
  const TlIoResult locked = lock_folder();
  if (locked != kTlIoDone) return locked;
  const uint64_t wanted_bytes = bytes + usual_allowance_bytes();
  if (!tl_rt_make_spool_room(&spool.folder, spool.name.text, wanted_bytes,
                             usual_allowance_bytes())) {
    return failure(tl_rt_process.settings.is_from_call
                       ? "the files that are being written fill folder_bytes"
                       : "the files that are being written fill TICKLINE_SPOOL_LIMIT");
  }
  spool.allowance_bytes = wanted_bytes;
  return kTlIoDone;
}

static TlIoResult open_file(void) {
  spool.allowance_bytes = 0;
  const TlIoResult room = claim_room(0);
  if (room != kTlIoDone) return room;
  TlSpoolName name;
  snprintf(name.text, sizeof name.text, "%013" PRId64 "-%016" PRIx64 "-%06" PRIu64 "%s",
           tl_rt_unix_ns() / 1000000, spool.run, spool.file_count, TL_OPEN_SPOOL_SUFFIX);
  if (!tl_rt_create_file(&spool.folder, name.text, &spool.file)) return failure(tl_rt_io_failure());
  spool.name = name;
  spool.file_bytes = spool.numbered_bytes = 0;
  tl_rt_begin_part(&part, spool.file_count++, "");
  if (tl_rt_keeps_ring()) {
    TlPacketWriter packet = tl_rt_part_begin_packet(&part, kTlPacketExcerpt);
    tl_rt_part_end_packet(&part, &packet);
  }
  return kTlIoDone;
}

static bool append(const uint8_t* bytes, size_t count) {
  if (!tl_rt_append(&spool.file, spool.file_bytes, bytes, count)) return false;
  spool.file_bytes += count;
  spool.allowance_bytes -= count;
  return true;
}

static TlIoResult finish_file(void) {
  if (spool.name.text[0] == '\0') return kTlIoDone;
  const TlIoResult locked = lock_folder();
  if (locked != kTlIoDone) return locked;
  if (spool.numbered_bytes == 0) {
    tl_rt_remove_file(&spool.folder, spool.name.text);
    --spool.file_count;
  } else {
    uint8_t bytes[kEndOfFileBytes];
    TlPacketWriter packet = tl_rt_begin_packet(bytes, kTlPacketEndOfFile);
    if (tl_rt_descriptor_is_ours(&spool.file)) append(bytes, tl_rt_end_packet(&packet));
    tl_rt_finish_spool_name(&spool.folder, spool.name);
  }
  tl_rt_close_descriptor(&spool.file);
  spool.name.text[0] = '\0';
  return kTlIoDone;
}

// However many definitions each file repeats, at least half of it is events.
static bool is_file_full(void) {
  return !tl_rt_keeps_ring() &&
         spool.file_bytes >= tl_rt_process.settings.remote.spool_file_bytes &&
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
static TlIoResult write_next(bool* is_done) {
  if (spool.name.text[0] == '\0') {
    *is_done = !has_events();
    if (*is_done) return kTlIoDone;
    const TlIoResult opened = open_file();
    if (opened != kTlIoDone) return opened;
  }
  // A recorder may have taken over while the file could not be finished.
  if (is_file_full() || part.position < tl_rt_outbox_head()) return finish_file();
  const uint8_t* bytes;
  const size_t count = tl_rt_part_next(&part, &bytes);
  *is_done = count == 0;
  if (*is_done) return kTlIoDone;
  if (!tl_rt_descriptor_is_ours(&spool.file)) return finish_file();
  const TlIoResult room = claim_room(count);
  if (room == kTlIoBusy) return room;
  if (room == kTlIoFailed || !append(bytes, count)) {
    const TlIoResult result = failure(tl_rt_io_failure());
    finish_file();
    return result;
  }
  if (!tl_rt_part_is_in_own(&part)) spool.numbered_bytes += count;
  tl_rt_part_sent(&part, count);
  if (!tl_rt_keeps_ring()) tl_rt_outbox_release(UINT64_MAX, part.position);
  return kTlIoDone;
}

void tl_rt_start_spool(uint64_t run) {
  spool = (struct Spool){.run = run};
}

void tl_rt_forget_spool(void) {
  tl_rt_close_descriptor(&spool.folder);
  tl_rt_close_descriptor(&spool.file);
}

TlIoResult tl_rt_write_spool(void) {
  TlIoResult result = kTlIoDone;
  for (bool is_done = false; !is_done && result == kTlIoDone;) {
    result = write_next(&is_done);
    tl_rt_unlock_folder(&spool.folder);
  }
  return result;
}

TlIoResult tl_rt_finish_spool_file(void) {
  const TlIoResult result = finish_file();
  tl_rt_unlock_folder(&spool.folder);
  return result;
}

TlIoResult tl_rt_hand_over_spool(void) {
  const TlIoResult locked = lock_folder();
  if (locked != kTlIoDone) return locked;
  tl_rt_hand_over_spool_folder(&spool.folder);
  tl_rt_make_spool_room(&spool.folder, spool.name.text, 0, usual_allowance_bytes());
  tl_rt_unlock_folder(&spool.folder);
  return kTlIoDone;
}
