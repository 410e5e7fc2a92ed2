#include "runtime/groups.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/definitions.h"
#include "runtime/process.h"

// For the groups that come after the last switch is taken.
static const uint32_t kAlwaysOn = kTlGroupIsOn;
static const uint32_t kAlwaysOff = 0;

static uint32_t switches_at_fork[kTlMaxGroups];

// What the program itself last asked of each switch.
enum { kNoChoice, kChosenOff, kChosenOn };
static uint8_t choices[kTlMaxGroups];

// From a recorder on another machine. Earlier ones stay while a thread may be reading them.
typedef struct Rules {
  struct Rules* earlier;
  char text[];
} Rules;
static Rules* latest_rules;
static uint32_t readers_of_rules;

// A name that is asked for.
typedef struct Wanted {
  const char* text;
  size_t bytes;
  bool is_hexadecimal;
} Wanted;

static int lower_case(int letter) {
  return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static int digit_value(char digit) {
  return digit >= 'a' ? digit - 'a' + 10 : digit - '0';
}

static bool is_wanted(Wanted wanted, const char* text, size_t bytes) {
  if (wanted.bytes != (wanted.is_hexadecimal ? 2 * bytes : bytes)) return false;
  for (size_t at = 0; at < bytes; ++at) {
    const int letter = wanted.is_hexadecimal ? 16 * digit_value(wanted.text[2 * at]) +
                                                   digit_value(wanted.text[2 * at + 1])
                                             : (unsigned char)wanted.text[at];
    if (lower_case(letter) != lower_case((unsigned char)text[at])) return false;
  }
  return true;
}

static bool is_named(Wanted wanted, const TlDefinition* group) {
  const char* name = tl_rt_definition_text(group);
  return is_wanted(wanted, name, group->name_bytes) ||
         is_wanted(wanted, name + group->name_bytes, group->file_bytes);
}

static bool matches(Wanted wanted, const TlDefinition* group) {
  return is_wanted(wanted, "all", 3) || is_named(wanted, group);
}

static const char* rules_in_force(void) {
  const Rules* latest = __atomic_load_n(&latest_rules, __ATOMIC_SEQ_CST);
  return latest != NULL ? latest->text : tl_rt_process.settings.group_rules;
}

// Leaves `*is_on` alone, and returns false, if no rule matches.
static bool follow_rules(const char* rules, const TlDefinition* group, bool* is_on) {
  bool has_matched = false;
  for (const char* rule = rules; *rule != '\0';) {
    const Wanted wanted = {rule + 1, strcspn(rule + 1, "+-="), true};
    if (matches(wanted, group)) {
      *is_on = *rule == '=' ? group->traits != TL_MODE_VERBOSE : *rule == '+';
      has_matched = true;
    }
    rule += 1 + wanted.bytes;
  }
  return has_matched;
}

static void apply_rules(const char* rules, uint32_t* group_switch) {
  const TlDefinition* group =
      tl_rt_definition(__atomic_load_n(group_switch, __ATOMIC_SEQ_CST) >> kTlGroupBits);
  bool is_on;
  if (group != NULL && follow_rules(rules, group, &is_on))
    tl_wire_switch_group(group_switch, is_on);
}

// A reader that comes after the count is read finds the latest.
static void free_earlier_rules(Rules* latest) {
  if (__atomic_load_n(&readers_of_rules, __ATOMIC_SEQ_CST) != 0) return;
  while (latest->earlier != NULL) {
    Rules* const unread = latest->earlier;
    latest->earlier = unread->earlier;
    free(unread);
  }
}

void tl_rt_replace_group_rules(const char* text, size_t bytes, size_t old_bytes) {
  const char* rules = rules_in_force();
  if (strlen(rules) != bytes || memcmp(rules, text, bytes) != 0) {
    Rules* added = calloc(1, sizeof *added + bytes + 1);
    if (added == NULL) return;
    added->earlier = latest_rules;
    rules = memcpy(added->text, text, bytes);
    __atomic_store_n(&latest_rules, added, __ATOMIC_SEQ_CST);
    free_earlier_rules(added);
  } else if (old_bytes >= bytes) {
    return;
  }
  if (old_bytes < bytes) rules += old_bytes;
  for (uint32_t index = 0; index < kTlMaxGroups; ++index)
    apply_rules(rules, &tl_rt_process.segment.steady_header->groups[index]);
}

static const uint32_t* claim_switch(uint32_t group, const TlDefinition* definition) {
  const char* rules = rules_in_force();
  bool is_on = definition->traits != TL_MODE_VERBOSE;
  follow_rules(rules, definition, &is_on);
  const uint32_t first_state = group << kTlGroupBits | (is_on ? kTlGroupIsOn : kTlGroupWasOff);
  uint32_t* const switches = tl_rt_process.segment.steady_header->groups;
  for (uint32_t index = 0; index < kTlMaxGroups; ++index) {
    uint32_t state = __atomic_load_n(&switches[index], __ATOMIC_ACQUIRE);
    const bool is_claimed =
        state == 0 && __atomic_compare_exchange_n(&switches[index], &state, first_state, false,
                                                  __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE);
    if (is_claimed && rules_in_force() != rules) apply_rules(rules_in_force(), &switches[index]);
    if (is_claimed || state >> kTlGroupBits == group) return &switches[index];
  }
  return is_on ? &kAlwaysOn : &kAlwaysOff;
}

const uint32_t* tl_rt_group_switch(uint32_t group) {
  const TlDefinition* definition = tl_rt_definition(group);
  if (definition == NULL) return &kAlwaysOn;
  __atomic_fetch_add(&readers_of_rules, 1, __ATOMIC_SEQ_CST);
  const uint32_t* const group_switch = claim_switch(group, definition);
  __atomic_fetch_sub(&readers_of_rules, 1, __ATOMIC_SEQ_CST);
  return group_switch;
}

int tl_rt_switch_groups(const char* name, bool is_on) {
  const Wanted wanted = {name, strlen(name), false};
  uint32_t* const switches = tl_rt_process.segment.steady_header->groups;
  int count = 0;
  for (uint32_t index = 0; index < kTlMaxGroups; ++index) {
    const TlDefinition* group =
        tl_rt_definition(__atomic_load_n(&switches[index], __ATOMIC_ACQUIRE) >> kTlGroupBits);
    if (group == NULL) break;
    if (!matches(wanted, group)) continue;
    __atomic_store_n(&choices[index], is_on ? kChosenOn : kChosenOff, __ATOMIC_RELAXED);
    tl_wire_switch_group(&switches[index], is_on);
    ++count;
  }
  return count;
}

void tl_rt_reset_groups(void) {
  tl_rt_replace_group_rules("", 0, 0);
  uint32_t* const switches = tl_rt_process.segment.steady_header->groups;
  for (uint32_t index = 0; index < kTlMaxGroups; ++index) {
    const uint32_t id = __atomic_load_n(&switches[index], __ATOMIC_ACQUIRE) >> kTlGroupBits;
    const TlDefinition* group = tl_rt_definition(id);
    if (group == NULL) break;
    const uint8_t choice = __atomic_load_n(&choices[index], __ATOMIC_RELAXED);
    const bool is_on = choice == kNoChoice ? group->traits != TL_MODE_VERBOSE : choice == kChosenOn;
    __atomic_store_n(&switches[index], id << kTlGroupBits | (is_on ? kTlGroupIsOn : kTlGroupWasOff),
                     __ATOMIC_RELEASE);
  }
}

uint32_t tl_rt_find_group(const char* name) {
  const Wanted wanted = {name, strlen(name), false};
  const uint32_t* const switches = tl_rt_process.segment.steady_header->groups;
  for (uint32_t index = 0; index < kTlMaxGroups; ++index) {
    const uint32_t id = __atomic_load_n(&switches[index], __ATOMIC_ACQUIRE) >> kTlGroupBits;
    const TlDefinition* group = tl_rt_definition(id);
    if (group == NULL) break;
    if (is_named(wanted, group)) return id;
  }
  return 0;
}

void tl_rt_save_groups_for_fork(void) {
  const uint32_t* const switches = tl_rt_process.segment.steady_header->groups;
  for (uint32_t index = 0; index < kTlMaxGroups; ++index) {
    const uint32_t state = __atomic_load_n(&switches[index], __ATOMIC_RELAXED);
    if (state == 0) break;
    __atomic_store_n(&switches_at_fork[index], state, __ATOMIC_RELAXED);
  }
}

void tl_rt_inherit_groups(const uint32_t* parent_switches, uint32_t* switches) {
  const uint64_t first_foreign_id = tl_rt_arena_used_bytes() / kTlDefinitionUnitBytes;
  for (uint32_t index = 0; index < kTlMaxGroups; ++index) {
    // Another thread may have claimed a switch between the copy and the fork.
    const uint32_t state = switches_at_fork[index] != 0
                               ? switches_at_fork[index]
                               : __atomic_load_n(&parent_switches[index], __ATOMIC_RELAXED);
    if (state == 0 || state >> kTlGroupBits >= first_foreign_id) break;
    switches[index] = state;
  }
}
