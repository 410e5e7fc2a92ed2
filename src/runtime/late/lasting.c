#include "runtime/late/lasting.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/api/api.h"
#include "runtime/platform/platform.h"
#include "runtime/platform/thread_local.h"

enum {
  kMaxSettings = 64,
  kMaxGroups = 4096,  // In C, each file has its own copy of a group.
  // A signal handler or a forked child may find the lock taken for good.
  kPatienceNs = 100000000,
  kHoldsAreTold = INT32_MIN,
};

// Without a recorder a group keeps its default, which a hook follows.
static const uint32_t kOn = kTlGroupIsOn;
static const uint32_t kOff = 0;

typedef struct Setting {
  TlSettingKind kind;
  int64_t value;
  char name[kTlMaxNotedNameBytes + 1];
} Setting;

static struct Notes {
  TlMutex mutex;
  bool is_closed;  // They have been told, or the module is being unloaded.
  bool names_threads;
  const TlOwner* asks_for_names;
  size_t setting_count;
  size_t group_count;
  Setting settings[kMaxSettings];  // The latest comes last.
  tl_impl_group* groups[kMaxGroups];
} notes;
static int32_t noted_holds;

// Returns true with the notes locked, or else false and the way to the owner, if there is one.
static bool open_notes(TlCaller* caller) {
  *caller = tl_rt_lasting_caller();
  if (caller->owner != NULL) return false;
  // Else the module has just been woken, or the call comes from inside its own start.
  if (TL_IMPL_READ_GATE() == TL_IMPL_GATE_OFF && tl_rt_lock_within(&notes.mutex, kPatienceNs)) {
    if (!notes.is_closed) return true;
    tl_rt_unlock(&notes.mutex);
  }
  *caller = tl_rt_lasting_caller();
  return false;
}

// Returns false if it was cut.
static bool copy_name(tl_impl_name name, char* target) {
  if (name.text == NULL) name = tl_impl_name_of("(null)");
  if (name.bytes == TL_IMPL_TERMINATED) name.bytes = strnlen(name.text, kTlMaxNotedNameBytes + 1);
  const size_t bytes = name.bytes < kTlMaxNotedNameBytes ? name.bytes : kTlMaxNotedNameBytes;
  memcpy(target, name.text, bytes);
  target[bytes] = '\0';
  return bytes == name.bytes;
}

static int apply(TlCaller caller, TlSettingKind kind, tl_impl_name name, int64_t value) {
  if (kind == kTlSetGroup) return caller.owner->switch_groups(name.text, value != 0);
  const bool is_lock = kind == kTlSetLockFilter;
  const TlLimitRecord record = {
      .definition = tl_rt_define_name(caller, is_lock ? kTlDefineLock : kTlDefineFrameSet, name, 0),
      .duration_ns = value};
  if (kind == kTlSetFollowedFrames) {
    caller.owner->follow_frames(record.definition);
  } else {
    caller.owner->record_always(caller.cursor, is_lock ? kTlRecordLockFilter : kTlRecordFrameBudget,
                                &record, sizeof record / 8);
  }
  return 0;
}

static void note_setting(const Setting* setting) {
  Setting* const end = notes.settings + notes.setting_count;
  for (Setting* known = notes.settings; known != end; ++known) {
    if (known->kind != setting->kind || strcmp(known->name, setting->name) != 0) continue;
    if (setting->kind == kTlSetFollowedFrames) return;  // The first holds.
    memmove(known, known + 1, (size_t)(end - known - 1) * sizeof *known);
    --notes.setting_count;
    break;
  }
  if (notes.setting_count < kMaxSettings) notes.settings[notes.setting_count++] = *setting;
}

int tl_rt_set_lasting(TlSettingKind kind, tl_impl_name name, int64_t value) {
  TlCaller caller;
  if (!open_notes(&caller)) return caller.cursor != NULL ? apply(caller, kind, name, value) : 0;
  Setting setting = {.kind = kind, .value = value};
  if (copy_name(name, setting.name)) note_setting(&setting);
  tl_rt_unlock(&notes.mutex);
  return 0;
}

void tl_rt_set_thread_name(tl_impl_name name) {
  TlCaller caller = tl_rt_lasting_caller();
  if (caller.owner == NULL && __atomic_load_n(&notes.names_threads, __ATOMIC_RELAXED)) {
    // Without the lock, since an audio callback may name its thread every time.
    copy_name(name, tl_rt_noted_thread_name());
  } else if (caller.owner == NULL && open_notes(&caller)) {
    __atomic_store_n(&notes.names_threads, true, __ATOMIC_RELAXED);
    copy_name(name, tl_rt_noted_thread_name());
    tl_rt_unlock(&notes.mutex);
  } else if (caller.cursor != NULL) {
    caller.owner->name_thread(caller.cursor,
                              tl_rt_define_name(caller, kTlDefineThreadName, name, 0));
  }
}

static void define_group(const TlOwner* owner, tl_impl_group* group) {
  const uint32_t id = owner->define(&(TlDefinitionKey){
      .kind = kTlDefineGroup,
      .number = (uint32_t)group->sort_order,
      .name = tl_impl_name_of(group->name),
      .file = group->identifier,
      .function = group->category,
      .traits = group->mode,
  });
  __atomic_store_n(&group->id, id, __ATOMIC_RELAXED);
  __atomic_store_n(&group->state, owner->group_switch(id), __ATOMIC_RELEASE);
}

void tl_rt_register_group(tl_impl_group* group) {
  TlCaller caller;
  const bool is_open = open_notes(&caller);
  if (caller.cursor != NULL) return define_group(caller.owner, group);
  const bool is_noted = is_open && notes.group_count < kMaxGroups;
  if (is_noted) notes.groups[notes.group_count++] = group;
  // One that is left unregistered counts as on, and is registered at its first event.
  const bool is_verbose = group->mode == TL_MODE_VERBOSE;
  if (is_noted || is_verbose)
    __atomic_store_n(&group->state, is_verbose ? &kOff : &kOn, __ATOMIC_RELEASE);
  if (is_open) tl_rt_unlock(&notes.mutex);
}

bool tl_rt_note_trigger_hold(bool holds) {
  int32_t count = __atomic_load_n(&noted_holds, __ATOMIC_ACQUIRE);
  do {
    if (count == kHoldsAreTold || (count == 0 && tl_rt_lasting_caller().owner != NULL))
      return false;
  } while (!__atomic_compare_exchange_n(&noted_holds, &count, count + (holds ? 1 : -1), true,
                                        __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE));
  return true;
}

// A release must never reach the owner before its hold does, or it would be ignored.
static void tell_holds(TlWaking* waking) {
  const TlCaller caller = waking->caller;
  int32_t told = 0;
  int32_t count = 0;
  while (!__atomic_compare_exchange_n(&noted_holds, &count, kHoldsAreTold, false, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
    for (; told < count; ++told) {
      caller.owner->hold_triggers(caller.cursor, true);
      ++waking->told_holds;
    }
    for (; told > count; --told) ++waking->owed_releases;
  }
  for (; waking->owed_releases > 0 && waking->told_holds > 0; --waking->told_holds) {
    caller.owner->hold_triggers(caller.cursor, false);
    --waking->owed_releases;
  }
}

static void offer_thread_names(const TlOwner* owner) {
  if (notes.is_closed || !notes.names_threads || notes.asks_for_names != NULL) return;
  notes.asks_for_names = owner;
  owner->set_thread_namer(tl_rt_noted_thread_name, true);
}

void tl_rt_offer_thread_names(const TlOwner* owner) {
  if (!tl_rt_lock_within(&notes.mutex, kPatienceNs)) return;
  offer_thread_names(owner);
  tl_rt_unlock(&notes.mutex);
}

void tl_rt_tell_notes(TlWaking* waking, void (*join)(const TlOwner* owner)) {
  const TlCaller caller = waking->caller;
  if (!tl_rt_lock_within(&notes.mutex, 10LL * kPatienceNs)) return join(caller.owner);
  if (!notes.is_closed) {
    offer_thread_names(caller.owner);  // The first may have come just now.
    notes.is_closed = true;
    for (size_t index = 0; index < notes.group_count; ++index)
      define_group(caller.owner, notes.groups[index]);
    for (size_t index = 0; index < notes.setting_count; ++index) {
      const Setting* setting = &notes.settings[index];
      apply(caller, setting->kind, tl_impl_name_of(setting->name), setting->value);
    }
    // Last, since a site keeps the group that it had at its first event.
    join(caller.owner);
    tell_holds(waking);
  }
  tl_rt_unlock(&notes.mutex);
}

static void close_notes(void) {
  if (!tl_rt_lock_within(&notes.mutex, kPatienceNs)) return;
  notes.is_closed = true;
  if (notes.asks_for_names != NULL)
    notes.asks_for_names->set_thread_namer(tl_rt_noted_thread_name, false);
  tl_rt_unlock(&notes.mutex);
}

#ifdef _WIN32
// With Microsoft's C runtime in a DLL, nothing runs Clang's destructors. A module's atexit() does
// run as it unloads.
__attribute__((constructor(101))) static void close_notes_at_unload(void) {
  atexit(close_notes);
}
#else
__attribute__((destructor(101))) static void close_notes_at_unload(void) {
  close_notes();
}
#endif
