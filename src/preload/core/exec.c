// Warns of a child that the library will not be loaded into.

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>

#include "context/auto_settings.h"
#include "context/preload_check.h"
#include "preload/core/start.h"
#include "preload/core/wrap.h"

static const char* value_in(char* const* environment, const char* prefix) {
  const size_t prefix_bytes = strlen(prefix);
  for (; environment != NULL && *environment != NULL; ++environment) {
    if (strncmp(*environment, prefix, prefix_bytes) == 0) return *environment + prefix_bytes;
  }
  return "";
}

static bool passes_library_on(char* const* environment) {
  return *value_in(environment, TL_AUTO_VARIABLE "=") != '\0' &&
         strstr(value_in(environment, "LD_PRELOAD="), TL_AUTO_LIBRARY) != NULL;
}

// Returns false if there is no such program.
static bool check_path(const char* path, char* const* environment) {
  if (!is_active() || path == NULL) return false;
  const int saved_errno = errno;
  const bool exists = access(path, X_OK) == 0;
  const char* why = exists ? tl_why_not_preloaded(path) : NULL;
  if (exists && why == NULL && !passes_library_on(environment))
    why = "it was started with an environment that lacks its LD_PRELOAD or " TL_AUTO_VARIABLE;
  if (why != NULL) tl_impl_warn("(not_instrumented)--auto cannot attach to %s: %s", path, why);
  errno = saved_errno;
  return exists;
}

static void check_name(const char* name, char* const* environment) {
  if (!is_active() || name == NULL) return;
  if (strchr(name, '/') != NULL) {
    check_path(name, environment);
    return;
  }
  const size_t name_bytes = strlen(name) + 1;
  for (const char* folders = getenv("PATH"); folders != NULL && *folders != '\0';) {
    const size_t folder_bytes = strcspn(folders, ":");
    char path[PATH_MAX];
    if (folder_bytes != 0 && folder_bytes + name_bytes < sizeof path) {
      memcpy(mempcpy(mempcpy(path, folders, folder_bytes), "/", 1), name, name_bytes);
      if (check_path(path, environment)) return;
    }
    folders += folder_bytes + (folders[folder_bytes] == ':');
  }
}

WRAPPER(int, execve, const char* path, char* const arguments[], char* const environment[]) {
  check_path(path, environment);
  return ORIGINAL(execve)(path, arguments, environment);
}

WRAPPER(int, execv, const char* path, char* const arguments[]) {
  check_path(path, environ);
  return ORIGINAL(execv)(path, arguments);
}

WRAPPER(int, execvpe, const char* name, char* const arguments[], char* const environment[]) {
  check_name(name, environment);
  return ORIGINAL(execvpe)(name, arguments, environment);
}

WRAPPER(int, execvp, const char* name, char* const arguments[]) {
  check_name(name, environ);
  return ORIGINAL(execvp)(name, arguments);
}

#define WRAP_SPAWN(name, check)                                                                  \
  WRAPPER(int, name, pid_t* pid, const char* program, const posix_spawn_file_actions_t* actions, \
          const posix_spawnattr_t* attributes, char* const arguments[],                          \
          char* const environment[]) {                                                           \
    check(program, environment);                                                                 \
    return ORIGINAL(name)(pid, program, actions, attributes, arguments, environment);            \
  }

WRAP_SPAWN(posix_spawn, check_path)
WRAP_SPAWN(posix_spawnp, check_name)
