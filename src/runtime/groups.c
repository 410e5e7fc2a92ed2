#include "runtime/groups.h"

#include <string.h>

#include "runtime/definitions.h"
#include "runtime/process.h"

// For the groups that come after the last switch is taken.
static const uint32_t kAlwaysOn = kTlGroupIsOn;
static const uint32_t kAlwaysOff = 0;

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

static bool matches(Wanted wanted, const TlDefinition* group) {
  const char* name = tl_rt_definition_text(group);
  return is_wanted(wanted, "all", 3) || is_wanted(wanted, name, group->name_bytes) ||
         is_wanted(wanted, name + group->name_bytes, group->file_bytes);
}

static bool starts_on(const TlDefinition* group) {
  bool is_on = group->traits != TL_MODE_VERBOSE;
  for (const char* rule = tl_rt_process.settings.group_rules; *rule != '\0';) {
    const Wanted wanted = {rule + 1, strcspn(rule + 1, "+-"), true};
    if (matches(wanted, group)) is_on = *rule == '+';
    rule += 1 + wanted.bytes;
  }
  return is_on;
}

const uint32_t* tl_rt_group_switch(uint32_t group) {
  const TlDefinition* definition = tl_rt_definition(group);
  if (definition == NULL) return &kAlwaysOn;
  const bool is_on = starts_on(definition);
  const uint32_t first_state = group << kTlGroupBits | (is_on ? kTlGroupIsOn : kTlGroupWasOff);
  uint32_t* const switches = tl_rt_process.segment.steady_header->groups;
  for (uint32_t index = 0; index < kTlMaxGroups; ++index) {
    uint32_t state = __atomic_load_n(&switches[index], __ATOMIC_ACQUIRE);
    const bool is_claimed =
        state == 0 && __atomic_compare_exchange_n(&switches[index], &state, first_state, false,
                                                  __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    if (is_claimed || state >> kTlGroupBits == group) return &switches[index];
  }
  return is_on ? &kAlwaysOn : &kAlwaysOff;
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
    tl_wire_switch_group(&switches[index], is_on);
    ++count;
  }
  return count;
}
