// Calls whose effect lasts: a recording that starts later must know of them. They reach an owner
// even while it records nothing, and before there is one this module notes them.

#pragma once

#include "runtime/module/module.h"

typedef enum TlSettingKind {
  kTlSetFrameBudget,
  kTlSetLockFilter,
  kTlSetGroup,
  kTlSetFollowedFrames,
} TlSettingKind;

// Returns the number of groups that it has switched.
int tl_rt_set_lasting(TlSettingKind kind, tl_impl_name name, int64_t value);
void tl_rt_set_thread_name(tl_impl_name name);
void tl_rt_register_group(tl_impl_group* group);
// Returns false if the owner is to be called instead. It takes no lock.
bool tl_rt_note_trigger_hold(bool holds);

void tl_rt_offer_thread_names(const TlOwner* owner);
// Hands the notes to the owner, which `join` then makes this module's.
void tl_rt_tell_notes(TlWaking* waking, void (*join)(const TlOwner* owner));
