#include "runtime/settings.h"

#include <stdlib.h>
#include <string.h>

#include "context/auto_settings.h"
#include "runtime/platform/platform.h"
#include "wire/attach.h"

enum {
  kDefaultSpoolBytes = 16 << 20,
  kLeastSpoolBytes = 256 << 10,
  kLeastSpoolFileBytes = 1024,
  kMaxRemoteBufferBytes = 1 << 30
};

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

// Returns false if it does not fit.
static bool append(char* target, size_t capacity_bytes, const char* text, size_t bytes) {
  const size_t used_bytes = strlen(target);
  if (used_bytes + bytes >= capacity_bytes) return false;
  memcpy(target + used_bytes, text, bytes);
  target[used_bytes + bytes] = '\0';
  return true;
}

static void copy_variable(const char* name, char* target, size_t capacity_bytes) {
  const char* text = tl_rt_variable(name);
  if (!append(target, capacity_bytes, text, strlen(text))) tl_rt_complain(name, "it is too long");
}

static void read_common_settings(TlSettings* settings) {
  settings->avoid_counter = strcmp(tl_rt_variable("TICKLINE_CLOCK"), "monotonic") == 0;
  // A command such as curl's has queries, headers and bodies in its arguments.
  const char* automatic = tl_rt_variable(TL_AUTO_VARIABLE);
  settings->hides_arguments = *automatic != '\0' && tl_auto_setting(automatic, "arguments") == NULL;
  settings->service[0] = '\0';
  copy_variable("TICKLINE_SERVICE", settings->service, sizeof settings->service);
}

// The unit has only letters. Windows has no strcasecmp.
static bool is_unit(const char* text, const char* unit) {
  enum { kCaseBit = 'a' ^ 'A' };
  for (; *unit != '\0'; ++text, ++unit) {
    if ((*text | kCaseBit) != (*unit | kCaseBit)) return false;
  }
  return *text == '\0';
}

// Returns 0 if it is no whole number with one of the units.
static uint64_t parse_size(const char* text) {
  static const struct {
    char name[4];
    uint64_t bytes;
  } kUnits[] = {{"", 1},         {"B", 1},         {"kB", 1000},       {"KiB", 1 << 10},
                {"MB", 1000000}, {"MiB", 1 << 20}, {"GB", 1000000000}, {"GiB", 1 << 30}};
  char* unit;
  const uint64_t count = strtoull(text, &unit, 10);
  for (size_t index = 0; index < sizeof kUnits / sizeof *kUnits; ++index) {
    uint64_t bytes;
    if (*text != '-' && is_unit(unit, kUnits[index].name) &&
        !__builtin_mul_overflow(count, kUnits[index].bytes, &bytes)) {
      return bytes;
    }
  }
  return 0;
}

typedef struct SizeSetting {
  const char* name;
  uint64_t least_bytes;
  uint64_t most_bytes;
  uint64_t default_bytes;
  const char* complaint;
} SizeSetting;

static uint64_t read_size(SizeSetting setting) {
  const char* text = tl_rt_variable(setting.name);
  if (*text == '\0') return setting.default_bytes;
  const uint64_t bytes = parse_size(text);
  if (bytes >= setting.least_bytes && bytes <= setting.most_bytes) return bytes;
  tl_rt_complain(setting.name, setting.complaint);
  return setting.default_bytes;
}

bool tl_rt_parse_address(const char* text, TlRemoteSettings* remote) {
  const char* colon = strrchr(text, ':');
  if (colon == NULL || colon[1] < '0' || colon[1] > '9') return false;
  char* end;
  const unsigned long port = strtoul(colon + 1, &end, 10);
  const size_t brackets = *text == '[' && colon[-1] == ']';
  const size_t host_bytes = (size_t)(colon - text) - 2 * brackets;
  if (*end != '\0' || port == 0 || port > UINT16_MAX || host_bytes == 0 ||
      (!brackets && strchr(text, ':') != colon)) {
    return false;
  }
  remote->port = (uint16_t)port;
  return append(remote->host, sizeof remote->host, text + brackets, host_bytes);
}

// The program may change its working folder later.
static void read_spool_settings(const char* folder, TlRemoteSettings* remote) {
  if (!tl_rt_full_path(folder, remote->spool_folder, sizeof remote->spool_folder)) {
    remote->spool_folder[0] = '\0';
    return tl_rt_complain("TICKLINE_SPOOL", "the folder's full path is too long or not known");
  }
  remote->spool_limit_bytes =
      read_size((SizeSetting){"TICKLINE_SPOOL_LIMIT", kLeastSpoolBytes, INT64_MAX / 2,
                              kDefaultSpoolBytes, "not a size of 256KiB or more; using 16MiB"});
  remote->spool_file_bytes =
      read_size((SizeSetting){"TICKLINE_SPOOL_FILE_SIZE", kLeastSpoolFileBytes,
                              remote->spool_limit_bytes / 4, remote->spool_limit_bytes / 16,
                              "not a size from 1KiB to a quarter of the limit; using a sixteenth"});
}

static uint64_t read_buffer_size(void) {
  return read_size((SizeSetting){"TICKLINE_BUFFER", kTlMinBufferBytes, kMaxRemoteBufferBytes,
                                 kTlDefaultBufferBytes,
                                 "not a size from 256KiB to 1GiB; using 64MiB"});
}

bool tl_rt_read_remote_settings(TlSettings* settings) {
  const char* address = tl_rt_variable("TICKLINE_CONNECT");
  const char* folder = tl_rt_variable("TICKLINE_SPOOL");
  if (*address == '\0' && *folder == '\0') return false;
  TlRemoteSettings* remote = &settings->remote;
  if (*address != '\0' && !tl_rt_parse_address(address, remote))
    tl_rt_complain("TICKLINE_CONNECT", "not HOST:PORT, such as 10.0.0.5:7420 or [::1]:7420");
  if (*folder != '\0') read_spool_settings(folder, remote);
  copy_variable("TICKLINE_TOKEN", remote->token, sizeof remote->token);
  settings->buffer_bytes = read_buffer_size();
  // A recorder on this machine that did not answer may have left these.
  settings->group_rules[0] = '\0';
  settings->lossless = false;
  read_common_settings(settings);
  settings->is_remote = true;
  return remote->host[0] != '\0' || remote->spool_folder[0] != '\0';
}

bool tl_rt_read_local_settings(TlSettings* settings) {
  const char* list = tl_rt_variable(TL_RECORDER_VARIABLE);
  if (*list == '\0') return false;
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
  read_common_settings(settings);
  return settings->socket_name[0] != '\0';
}

bool tl_rt_environment_allows_attach(void) {
  const char* text = tl_rt_variable(TL_ATTACH_VARIABLE);
  if (strcmp(text, "1") == 0) return true;
  if (*text != '\0' && strcmp(text, "0") != 0) tl_rt_complain(TL_ATTACH_VARIABLE, "not 0 or 1");
  return false;
}

void tl_rt_reset_settings(TlSettings* settings) {
  memset(settings, 0, sizeof *settings);
  read_common_settings(settings);
}

void tl_rt_read_attach_settings(TlSettings* settings) {
  tl_rt_reset_settings(settings);
  settings->buffer_bytes = read_buffer_size();
  settings->is_attachable = true;
}
