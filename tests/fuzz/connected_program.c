#include "fuzz/connected_program.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/arguments.h"
#include "runtime/definitions.h"
#include "runtime/groups.h"
#include "runtime/http/link.h"
#include "runtime/process.h"
#include "runtime/remote/connection.h"
#include "runtime/remote/outbox.h"

enum { kArenaBytes = 4096, kRoundNs = 1000000, kRoundsPerClock = 16 };

TlProcess tl_rt_process;

static struct Memory {
  TlSegmentHeader header;
  uint64_t arena[kArenaBytes / sizeof(uint64_t)];
} memory;
static int64_t now_ns;
static uint64_t rounds;

static void add_group(const char* name, const char* identifier, uint32_t mode) {
  const TlDefinitionKey key = {
      .kind = kTlDefineGroup, .name = {name, strlen(name)}, .file = identifier, .traits = mode};
  tl_rt_group_switch(tl_rt_define(&key));
}

void fuzz_start_program(void) {
  if (tl_rt_process.segment.header == NULL) {
    tl_rt_process.segment = (TlSegment){
        .header = &memory.header,
        .steady_header = &memory.header,
        .layout = {.arena_offset = offsetof(struct Memory, arena), .arena_bytes = kArenaBytes}};
    tl_rt_move_arena(&tl_rt_process.segment);
  }
  now_ns = 0;
  rounds = 0;
  memset(memory.header.groups, 0, sizeof memory.header.groups);
  tl_rt_reset_groups();
  add_group("net", "network", 0);
  tl_rt_outbox_start(0);
  tl_rt_start_connection();
}

void fuzz_do_round(int64_t pause_ns) {
  now_ns += kRoundNs + pause_ns;
  tl_rt_connection_receive(now_ns);
  // This one starts under the rules that have come by then.
  if (rounds == 4) add_group("Physics", "physics", TL_MODE_VERBOSE);
  if (tl_rt_outbox_has_room()) {
    TlPacketWriter packet =
        tl_rt_outbox_begin(rounds % kRoundsPerClock == 0 ? kTlPacketClock : kTlPacketBatch);
    tl_rt_outbox_end(&packet);
  }
  ++rounds;
  tl_rt_connection_send(now_ns, false);
}

bool fuzz_is_welcome(void) {
  return tl_rt_connection_is_welcome();
}

// The rest stands in for the system, and for the parts of the runtime that read no answer.
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter): the runtime declares them.

TlAddresses tl_rt_literal_addresses(const char* host, uint16_t port) {
  return (TlAddresses){.count = 1};
}

bool tl_rt_begin_connecting(TlDescriptor* socket, const TlAddress* address) {
  socket->number = 1;
  fuzz_on_connection();
  return true;
}

TlIoResult tl_rt_finish_connecting(const TlDescriptor* socket) {
  return kTlIoDone;
}

TlIoResult tl_rt_send(const TlDescriptor* socket, const uint8_t* bytes, size_t* count) {
  *count = fuzz_on_send(bytes, *count);
  return *count != 0 ? kTlIoDone : kTlIoBusy;
}

TlIoResult tl_rt_receive(const TlDescriptor* socket, uint8_t* bytes, size_t* count) {
  *count = fuzz_on_receive(bytes, *count);
  return *count != 0 ? kTlIoDone : kTlIoBusy;
}

bool tl_rt_descriptor_is_ours(const TlDescriptor* descriptor) {
  return descriptor->number != 0;
}

void tl_rt_close_descriptor(TlDescriptor* descriptor) {
  descriptor->number = 0;
}

void tl_rt_complain(const char* what, const char* cause) {
  fuzz_on_complaint(cause);
}

int64_t tl_rt_monotonic_ns(void) {
  return now_ns;
}

uint64_t tl_rt_clock_identity(void) {
  return 1 + rounds / kRoundsPerClock;
}

uint64_t tl_rt_random_number(void) {
  return 1;
}

uint64_t tl_rt_process_id(void) {
  return 7;
}

size_t tl_rt_read_host_name(char* buffer, size_t capacity_bytes) {
  return 0;
}

size_t tl_rt_read_command_line(char* buffer, size_t capacity_bytes) {
  return 0;
}

uint32_t tl_rt_plan_arguments(tl_impl_name format, TlArgumentPlan* plan) {
  return 0;
}

void* tl_rt_map_zeros(size_t bytes) {
  return calloc(1, bytes);
}

void tl_rt_give_back(void* start, size_t bytes) {}

bool tl_rt_link_is_idle(void) {
  return false;
}

bool tl_rt_link_allows_probe(void) {
  return true;
}
// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
