// A process may hold many copies of this library, one in each module (executable or shared library)
// that links it. The first to reach a recorder becomes the owner and stays loaded; the API of every
// copy calls the owner through this table.
//
// The copies may be of different versions. Fields are only ever appended, and a caller checks
// `size_bytes` before it uses one that came after `find_group`.

#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "runtime/parts.h"
#include "tickline/start.h"
#include "tickline/transactions.h"
#include "wire/definition.h"
#include "wire/records.h"

// Bits of the gate, beside TL_IMPL_GATE_ON. Each keeps events off the inlined path.
enum {
  kTlGatePaused = 2,
  kTlGateNoCounter = 4,
  kTlGateUnattached = 8,  // A module or a forked child has yet to find its recorder.
};

typedef struct TlDefinitionKey {
  uint32_t kind;
  uint32_t place;
  uint32_t number;
  tl_impl_name name;
  const char* file;  // These two may be null.
  const char* function;
  uint32_t traits;
  uint32_t group;
  uint32_t pool;
} TlDefinitionKey;

// Returns the calling thread's name, which may be empty.
typedef char* (*TlThreadNamer)(void);

typedef struct TlOwner {
  uint32_t size_bytes;
  const uint32_t* gate;
  // Attaches a forked child if need be. The functions below need it to have returned a cursor.
  tl_impl_cursor* (*prepare)(void);
  // Equal keys get one id.
  uint32_t (*define)(const TlDefinitionKey* key);
  // Returns the zone's level. There are arguments only if the site is a format.
  uint32_t (*begin)(tl_impl_cursor* cursor, uint32_t site, va_list* arguments);
  // Level 0 is the innermost zone.
  void (*end)(tl_impl_cursor* cursor, uint32_t level);
  void (*unwind)(tl_impl_cursor* cursor, uint32_t depth);
  void (*formatted)(tl_impl_cursor* cursor, uint32_t type, TlFormattedRecord record,
                    va_list* arguments);
  void (*frame)(tl_impl_cursor* cursor, uint32_t set, uint32_t edge, int64_t time_ns);
  // For any record that leaves the thread's state alone.
  void (*record)(tl_impl_cursor* cursor, uint32_t type, const void* payload, uint32_t words);
  void (*name_thread)(tl_impl_cursor* cursor, uint32_t name);
  void (*set_paused)(tl_impl_cursor* cursor, bool paused);
  // For a record that ends or sets something, and so is written during a pause too.
  void (*record_always)(tl_impl_cursor* cursor, uint32_t type, const void* payload, uint32_t words);
  uint32_t (*begin_filtered)(tl_impl_cursor* cursor, uint32_t site, int64_t min_ns);
  uint64_t (*ticks)(void);
  // Finds or claims it. It stays where it is for the life of the process.
  const uint32_t* (*group_switch)(uint32_t group);
  int (*switch_groups)(const char* name, bool is_on);
  void (*change_stat)(uint32_t stat, tl_stat_change change, tl_impl_number value);
  // Adds a call that began at these ticks and ends now.
  void (*add_call)(uint32_t stat, uint64_t start_ticks);
  size_t (*read_stats)(const char* group, tl_stat_row* rows, size_t capacity);
  void (*follow_frames)(uint32_t set);
  // The first group with this name or id, in any case, or 0.
  uint32_t (*find_group)(const char* name);
  // Returns false if the record was left out.
  bool (*record_parts)(tl_impl_cursor* cursor, uint32_t type, const TlPart* parts, size_t count,
                       bool even_if_paused);
  // As `define`, for names that may come from outside the program. They share a part of the arena.
  uint32_t (*define_rationed)(const TlDefinitionKey* key);
  // Zones go to the second stack from now on.
  void (*switch_stack)(tl_impl_cursor* cursor, tl_impl_stack* from, const tl_impl_stack* to);
  // Returns whether the events so far have reached the recorder or the spool.
  bool (*flush)(bool finishes_file);
  void (*on_spool_file)(void (*callback)(const char* path, void* user), void* user);
  // See flight.h.
  void (*trigger)(tl_impl_cursor* cursor, const char* reason);
  void (*hold_triggers)(tl_impl_cursor* cursor, bool holds);
  // As `prepare`, but also while a recorder may yet attach. Then no record is written, but the
  // functions that define, name, set or switch something take effect.
  tl_impl_cursor* (*prepare_lasting)(void);
  tl_start_result (*allow_attach)(void);
  // Adds or removes one, which is asked at the first event of each thread that has no name.
  void (*set_thread_namer)(TlThreadNamer namer, bool is_there);
} TlOwner;

// This copy's functions, once it has become the owner.
const TlOwner* tl_rt_owner_table(void);
