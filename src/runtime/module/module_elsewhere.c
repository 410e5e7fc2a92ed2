#include "runtime/module/module.h"
#include "runtime/module/module_board.h"
#include "runtime/platform/platform.h"

// The search for the board must run while the loader holds its lock.
__attribute__((constructor(101))) static void find_board_at_load(void) {
  tl_rt_board();
}

TlModuleNote* tl_rt_note_in_section(void* section, size_t bytes) {
  for (size_t at = 0; at + sizeof(TlModuleNote) <= bytes; at += sizeof(uint64_t)) {
    TlModuleNote* note = (TlModuleNote*)((char*)section + at);
    if (note->mark == TL_MODULE_NOTE_MARK) return note;
  }
  return NULL;
}

TlBoard* tl_rt_new_board(void) {
  static TlBoard last_resort;
  TlBoard* board = tl_rt_map_zeros(sizeof *board);
  if (board != NULL) return board;
  tl_rt_pin_module();
  return &last_resort;
}

static void take_board(TlModuleNote* note, void* result) {
  TlBoard* const board = __atomic_load_n(&note->board, __ATOMIC_ACQUIRE);
  if (board != NULL) *(TlBoard**)result = board;
}

TlBoard* tl_rt_find_any_board(void) {
  TlBoard* board = NULL;
  tl_rt_visit_notes(take_board, &board);
  return board != NULL ? board : tl_rt_new_board();
}

const TlOwner* tl_rt_find_owner(void) {
  return __atomic_load_n(&tl_rt_board()->owner, __ATOMIC_SEQ_CST);
}

void tl_rt_publish_owner(const TlOwner* owner) {
  tl_rt_pin_module();
  __atomic_store_n(&tl_rt_board()->owner, owner, __ATOMIC_SEQ_CST);
}

void tl_rt_publish_sleeper(const TlSleeper* sleeper) {
  __atomic_store_n(&tl_rt_module_note.sleeper, sleeper, __ATOMIC_SEQ_CST);
}

typedef struct Visit {
  void (*function)(const TlSleeper* sleeper, void* user);
  void* user;
} Visit;

static void visit_sleeper(TlModuleNote* note, void* visit_pointer) {
  const Visit* visit = visit_pointer;
  const TlSleeper* sleeper = __atomic_load_n(&note->sleeper, __ATOMIC_SEQ_CST);
  if (sleeper != NULL) visit->function(sleeper, visit->user);
}

void tl_rt_visit_sleepers(void (*visit)(const TlSleeper* sleeper, void* user), void* user) {
  tl_rt_visit_notes(visit_sleeper, &(Visit){visit, user});
}

void* tl_rt_process_wide(TlProcessWideSlot slot, void* mine) {
  void** const object = &tl_rt_board()->objects[slot];
  void* known = __atomic_load_n(object, __ATOMIC_ACQUIRE);
  if (known != NULL || mine == NULL) return known;
  if (!__atomic_compare_exchange_n(object, &known, mine, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return known;
  const TlCallerState caller = tl_rt_shield_caller();
  tl_rt_pin_module();
  tl_rt_restore_caller(caller);
  return mine;
}
