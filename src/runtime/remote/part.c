#include "runtime/remote/part.h"

#include <string.h>

#include "runtime/command_line.h"
#include "runtime/definitions.h"
#include "runtime/process.h"
#include "runtime/remote/outbox.h"

enum {
  kShortPacketBytes = 256,
  // Packets are added only below this, which keeps to one page and leaves room for any one more.
  kFilledBytes = 2 << 10,
  kMaxHostBytes = 64,
};
_Static_assert(kFilledBytes + 3 * (kTlMaxNameBytes + 1) + 4 * kShortPacketBytes < kTlPartOwnBytes,
               "the longest definition fits");

static uint64_t run;

static void put_string(TlPacketWriter* packet, const char* text) {
  tl_rt_put_text(packet, text, strlen(text));
}

static void add_hello(TlStreamPart* part, uint64_t number, const char* token) {
  TlPacketWriter packet = tl_rt_part_begin_packet(part, kTlPacketHello);
  tl_rt_put_number(&packet, kTlStreamVersion);
  put_string(&packet, token);
  tl_rt_put_number(&packet, run);
  tl_rt_put_number(&packet, number);
  tl_rt_put_number(&packet, tl_rt_process_id());
  tl_rt_put_number(&packet, tl_rt_process.clock);
  put_string(&packet, tl_rt_process.settings.service);
  char text[kTlMaxCommandBytes];
  tl_rt_put_text(&packet, text, tl_rt_read_host_name(text, kMaxHostBytes));
  tl_rt_put_text(&packet, text,
                 tl_rt_stored_command_line(&tl_rt_process.settings, text, sizeof text));
  tl_rt_part_end_packet(part, &packet);
}

static const char* file_of(const TlDefinition* entry) {
  return tl_rt_definition_text(entry) + entry->name_bytes;
}

static void add_definition(TlStreamPart* part, uint32_t id) {
  const TlDefinition* entry = tl_rt_definition(id);
  const TlDefinition* last = tl_rt_definition(part->last_file_definition);
  const bool has_file_of_last = last != NULL && last->file_bytes == entry->file_bytes &&
                                memcmp(file_of(last), file_of(entry), entry->file_bytes) == 0;
  if (entry->file_bytes != 0) part->last_file_definition = id;
  TlPacketWriter packet = tl_rt_part_begin_packet(part, kTlPacketDefinition);
  const uint64_t numbers[] = {
      id,
      entry->kind,
      (entry->name_was_cut ? kTlNameWasCut : 0) | (has_file_of_last ? kTlHasFileOfLast : 0),
      entry->place,
      entry->number,
      entry->traits,
      entry->group,
      entry->pool};
  for (size_t index = 0; index < sizeof numbers / sizeof *numbers; ++index)
    tl_rt_put_number(&packet, numbers[index]);
  tl_rt_put_text(&packet, tl_rt_definition_text(entry), entry->name_bytes);
  tl_rt_put_text(&packet, file_of(entry), has_file_of_last ? 0 : entry->file_bytes);
  tl_rt_put_text(&packet, file_of(entry) + entry->file_bytes, entry->function_bytes);
  tl_rt_part_end_packet(part, &packet);
}

static uint32_t extent_of(uint32_t id) {
  if ((uint64_t)id * kTlDefinitionUnitBytes >= tl_rt_process.segment.layout.arena_bytes) return 0;
  return __atomic_load_n(&tl_rt_definition(id)->extent, __ATOMIC_ACQUIRE);
}

// Returns whether all that are ready have been added.
static bool add_definitions(TlStreamPart* part) {
  for (uint32_t index = part->unready_count; index-- > 0;) {
    if ((extent_of(part->unready[index]) & kTlDefinitionReady) == 0) continue;
    if (part->own_bytes >= kFilledBytes) return false;
    add_definition(part, part->unready[index]);
    part->unready[index] = part->unready[--part->unready_count];
  }
  for (uint32_t extent; (extent = extent_of(part->next_definition)) != 0;
       part->next_definition += extent >> 1) {
    if (part->own_bytes >= kFilledBytes) return false;
    if ((extent & kTlDefinitionReady) != 0) {
      add_definition(part, part->next_definition);
    } else if (part->unready_count < kTlMaxUnreadyDefinitions) {
      part->unready[part->unready_count++] = part->next_definition;
    } else {
      return false;
    }
  }
  return true;
}

// Returns whether all that have changed have been added.
static bool add_groups(TlStreamPart* part) {
  const uint32_t* const switches = tl_rt_process.segment.steady_header->groups;
  for (uint32_t index = 0; index < kTlMaxGroups; ++index) {
    const uint32_t state = __atomic_load_n(&switches[index], __ATOMIC_ACQUIRE);
    if (state == 0) break;
    const uint8_t bits = state % (1U << kTlGroupBits);
    if (index < part->group_count && part->group_bits[index] == bits) continue;
    // The group may be newer than the definitions so far.
    if (!add_definitions(part) || part->own_bytes >= kFilledBytes) return false;
    if (index == part->group_count) ++part->group_count;
    part->group_bits[index] = bits;
    TlPacketWriter packet = tl_rt_part_begin_packet(part, kTlPacketGroup);
    tl_rt_put_number(&packet, state);
    tl_rt_part_end_packet(part, &packet);
  }
  return true;
}

// Each clock starts a process for the reader, which knows nothing yet.
static void forget_told(TlStreamPart* part) {
  part->defined_until = 0;
  part->next_definition = kTlFirstDefinition;
  part->last_file_definition = part->unready_count = part->group_count = 0;
}

uint64_t tl_rt_start_run(void) {
  return run = tl_rt_random_number();
}

void tl_rt_begin_part(TlStreamPart* part, uint64_t number, const char* token) {
  part->position = tl_rt_outbox_head();
  part->packet_sent_bytes = part->own_sent_bytes = 0;
  forget_told(part);
  memcpy(part->own, TL_STREAM_MAGIC, kTlStreamMagicBytes);
  part->own_bytes = kTlStreamMagicBytes;
  add_hello(part, number, token);
  const uint8_t* clock = tl_rt_outbox_clock();
  if (clock == NULL) return;
  memcpy(part->own + part->own_bytes, clock, tl_rt_packet_bytes(clock));
  part->own_bytes += tl_rt_packet_bytes(clock);
}

size_t tl_rt_part_next(TlStreamPart* part, const uint8_t** bytes) {
  const uint64_t tail = tl_rt_outbox_tail();
  const uint8_t* packet = part->position < tail ? tl_rt_outbox_at(part->position) : NULL;
  const bool starts_clock = packet != NULL && packet[0] == kTlPacketClock;
  const bool has_clock = part->position != 0;
  if (part->packet_sent_bytes == 0 && has_clock && !starts_clock &&
      part->position >= part->defined_until && add_definitions(part) && add_groups(part)) {
    part->defined_until = tail;
  }
  if (tl_rt_part_is_in_own(part)) {
    *bytes = part->own + part->own_sent_bytes;
    return part->own_bytes - part->own_sent_bytes;
  }
  if (packet == NULL || (!starts_clock && part->position >= part->defined_until)) return 0;
  *bytes = packet + part->packet_sent_bytes;
  return tl_rt_packet_bytes(packet) - part->packet_sent_bytes;
}

void tl_rt_part_sent(TlStreamPart* part, size_t bytes) {
  if (tl_rt_part_is_in_own(part)) {
    part->own_sent_bytes += bytes;
    if (part->own_sent_bytes == part->own_bytes) part->own_sent_bytes = part->own_bytes = 0;
    return;
  }
  const uint8_t* packet = tl_rt_outbox_at(part->position);
  part->packet_sent_bytes += bytes;
  if (part->packet_sent_bytes < tl_rt_packet_bytes(packet)) return;
  part->position += part->packet_sent_bytes;
  part->packet_sent_bytes = 0;
  if (packet[0] == kTlPacketClock) forget_told(part);
}

bool tl_rt_part_has_room(const TlStreamPart* part) {
  return part->own_bytes + kShortPacketBytes <= kTlPartOwnBytes;
}

TlPacketWriter tl_rt_part_begin_packet(TlStreamPart* part, TlPacketType type) {
  return tl_rt_begin_packet(part->own + part->own_bytes, type);
}

void tl_rt_part_end_packet(TlStreamPart* part, TlPacketWriter* packet) {
  part->own_bytes += tl_rt_end_packet(packet);
}
