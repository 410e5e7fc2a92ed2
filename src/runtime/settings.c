#include "runtime/settings.h"

#include <stdlib.h>
#include <string.h>

// Leaves the value empty if the key is missing or its value does not fit.
static void read_text(const char* list, const char* key, char* value, size_t capacity_bytes) {
  const size_t key_bytes = strlen(key);
  value[0] = '\0';
  while (*list != '\0') {
    const size_t item_bytes = strcspn(list, ",");
    if (strncmp(list, key, key_bytes) == 0 && list[key_bytes] == '=') {
      const size_t value_bytes = item_bytes - key_bytes - 1;
      if (value_bytes >= capacity_bytes) return;
      memcpy(value, list + key_bytes + 1, value_bytes);
      value[value_bytes] = '\0';
      return;
    }
    list += item_bytes + (list[item_bytes] == ',');
  }
}

static uint64_t read_number(const char* list, const char* key) {
  char digits[24];
  read_text(list, key, digits, sizeof digits);
  return strtoull(digits, NULL, 10);
}

bool tl_rt_read_settings(TlSettings* settings) {
  // A setuid program must not hand its data to whoever started it.
  const char* list = secure_getenv(TL_RECORDER_VARIABLE);
  if (list == NULL) return false;
  read_text(list, "socket", settings->socket_name, sizeof settings->socket_name);
  read_text(list, "path", settings->socket_path, sizeof settings->socket_path);
  read_text(list, "token", settings->token, sizeof settings->token);
  read_text(list, "groups", settings->group_rules, sizeof settings->group_rules);
  settings->recorder_pid = read_number(list, "pid");
  settings->lossless = read_number(list, "lossless") != 0;
  settings->buffer_bytes = read_number(list, "buffer");
  if (settings->buffer_bytes < kTlMinBufferBytes || settings->buffer_bytes > kTlMaxBufferBytes) {
    settings->buffer_bytes = kTlDefaultBufferBytes;
  }
  const char* clock = secure_getenv("TICKLINE_CLOCK");
  settings->avoid_counter = clock != NULL && strcmp(clock, "monotonic") == 0;
  return settings->socket_name[0] != '\0';
}
