// The runtime's text is UTF-8, whatever the code page; the system's is UTF-16.

#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "runtime/platform/platform.h"
#include "runtime/platform/platform_windows.h"

enum { kMostBytesPerUnit = 3 };

wchar_t* tl_rt_widen(const char* text) {
  const int units = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
  if (units == 0) return NULL;
  wchar_t* wide = tl_rt_allocate((size_t)units * sizeof *wide);
  if (wide == NULL) return SetLastError(ERROR_NOT_ENOUGH_MEMORY), NULL;
  MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, units);
  return wide;
}

// The result starts `spare_units` into its memory.
static wchar_t* full_path_of(const char* path, size_t spare_units) {
  wchar_t* given = tl_rt_widen(path);
  const DWORD units = given != NULL ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
  wchar_t* full = units != 0 ? tl_rt_allocate((spare_units + units) * sizeof *full) : NULL;
  // Another thread may change the working folder in between.
  if (full != NULL && GetFullPathNameW(given, units, full + spare_units, NULL) - 1 >= units - 1) {
    tl_rt_free(full);
    full = NULL;
  }
  tl_rt_free(given);
  return full;
}

wchar_t* tl_rt_widen_path(const char* path) {
  static const wchar_t kSharePrefix[] = L"\\\\?\\UNC\\";
  wchar_t* result = full_path_of(path, ARRAYSIZE(kSharePrefix));
  if (result == NULL) return NULL;
  const wchar_t* rest = result + ARRAYSIZE(kSharePrefix);
  const wchar_t* prefix = L"\\\\?\\";
  if (wcsncmp(rest, L"\\\\?\\", 4) == 0 || wcsncmp(rest, L"\\\\.\\", 4) == 0) {
    prefix = L"";
  } else if (wcsncmp(rest, L"\\\\", 2) == 0) {
    prefix = kSharePrefix;
    rest += 2;
  }
  memcpy(result, prefix, wcslen(prefix) * sizeof *result);
  memmove(result + wcslen(prefix), rest, (wcslen(rest) + 1) * sizeof *result);
  return result;
}

size_t tl_rt_narrow(const wchar_t* text, size_t units, char* buffer, size_t capacity_bytes) {
  size_t bytes = 0;
  for (size_t at = 0; at < units;) {
    const int taken = at + 1 < units && IS_SURROGATE_PAIR(text[at], text[at + 1]) ? 2 : 1;
    char character[4];
    const size_t added = (size_t)WideCharToMultiByte(CP_UTF8, 0, text + at, taken, character,
                                                     sizeof character, NULL, NULL);
    if (bytes + added > capacity_bytes) break;
    memcpy(buffer + bytes, character, added);
    bytes += added;
    at += (size_t)taken;
  }
  return bytes;
}

void tl_rt_use_slashes(char* path, size_t bytes) {
  for (size_t at = 0; at < bytes; ++at) {
    if (path[at] == '\\') path[at] = '/';
  }
}

// The few values that are set are read at the start, and never freed.
const char* tl_rt_variable(const char* name) {
  const TlCallerState caller = tl_rt_shield_caller();
  wchar_t* wide_name = tl_rt_widen(name);
  const DWORD capacity = wide_name != NULL ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
  wchar_t* wide = capacity > 1 ? tl_rt_allocate(capacity * sizeof *wide) : NULL;
  const DWORD units = wide != NULL ? GetEnvironmentVariableW(wide_name, wide, capacity) : 0;
  const size_t most_bytes = (size_t)units * kMostBytesPerUnit;
  char* value = units != 0 && units < capacity ? tl_rt_allocate(most_bytes + 1) : NULL;
  if (value != NULL) tl_rt_narrow(wide, units, value, most_bytes);
  tl_rt_free(wide);
  tl_rt_free(wide_name);
  tl_rt_restore_caller(caller);
  return value != NULL ? value : "";
}

bool tl_rt_full_path(const char* path, char* buffer, size_t capacity_bytes) {
  wchar_t* full = full_path_of(path, 0);
  if (full == NULL) return false;
  const bool fits =
      WideCharToMultiByte(CP_UTF8, 0, full, -1, buffer, (int)capacity_bytes, NULL, NULL) != 0;
  tl_rt_free(full);
  return fits;
}

// A program with a window has no stderr, so a debugger is told too.
void tl_rt_complain(const char* what, const char* cause) {
  char line[1024];
  const int wanted_bytes = snprintf(line, sizeof line, "tickline: %s: %s\n", what, cause);
  if (wanted_bytes >= (int)sizeof line) line[sizeof line - 2] = '\n';
  wchar_t wide[sizeof line] = L"";
  MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, ARRAYSIZE(wide));
  HANDLE output = GetStdHandle(STD_ERROR_HANDLE);
  DWORD count;
  if (!WriteConsoleW(output, wide, (DWORD)wcslen(wide), &count, NULL))
    WriteFile(output, line, (DWORD)strlen(line), &count, NULL);
  if (IsDebuggerPresent()) OutputDebugStringW(wide);
}

size_t tl_rt_read_host_name(char* buffer, size_t capacity_bytes) {
  wchar_t name[256];
  DWORD units = ARRAYSIZE(name);
  if (!GetComputerNameExW(ComputerNameDnsHostname, name, &units)) return 0;
  return tl_rt_narrow(name, units, buffer, capacity_bytes);
}

static bool is_blank(char letter) {
  return letter == ' ' || letter == '\t';
}

// Moves one word down to `*to` by the C runtime's rules, and returns where it ended. Before a
// quote, two backslashes are one and an odd one escapes it, except in the program's name.
static const char* take_word(const char* at, bool has_escapes, char** to) {
  for (bool is_quoted = false; *at != '\0' && (is_quoted || !is_blank(*at));) {
    const size_t backslashes = has_escapes ? strspn(at, "\\") : 0;
    at += backslashes;
    const size_t kept = *at == '"' ? backslashes / 2 : backslashes;
    const bool is_quote = *at == '"';
    memset(*to, '\\', kept);
    *to += kept;
    if (!is_quote) {
      if (backslashes == 0) *(*to)++ = *at++;
    } else if (backslashes % 2 == 1) {
      *(*to)++ = *at++;
    } else if (has_escapes && is_quoted && at[1] == '"') {
      *(*to)++ = '"';
      at += 2;
    } else {
      is_quoted = !is_quoted;
      ++at;
    }
  }
  return at;
}

size_t tl_rt_read_command_line(char* buffer, size_t capacity_bytes) {
  const wchar_t* line = GetCommandLineW();
  buffer[tl_rt_narrow(line, wcslen(line), buffer, capacity_bytes - 1)] = '\0';
  char* to = buffer;
  for (const char* at = buffer; *at != '\0';) {
    const bool is_program = to == buffer;
    at = take_word(at, !is_program, &to);
    while (is_blank(*at)) ++at;
    if (is_program) tl_rt_use_slashes(buffer, (size_t)(to - buffer));
    *to++ = '\0';
  }
  return (size_t)(to - buffer);
}
