// Whether the dynamic linker will preload a library into a program. Linux only. It allocates
// nothing, so that it may run between vfork and exec.

#pragma once

#include <elf.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

// Raw calls are not recorded as the program's own, and are no cancellation points.
static inline bool tl_read_exactly(long file, void* target, size_t bytes, uint64_t offset) {
  return syscall(SYS_pread64, file, target, bytes, offset) == (long)bytes;
}

static inline const char* tl_why_elf_is_not_preloaded(long file) {
#if defined(__aarch64__)
  const int own_machine = EM_AARCH64;
#else
  const int own_machine = EM_X86_64;
#endif
  Elf64_Ehdr header;
  if (!tl_read_exactly(file, &header, sizeof header, 0) ||
      memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    return NULL;
  }
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != own_machine)
    return "it is built for another processor";
  Elf64_Phdr dynamic;
  memset(&dynamic, 0, sizeof dynamic);
  for (uint64_t index = 0; index < header.e_phnum; ++index) {
    Elf64_Phdr segment;
    if (!tl_read_exactly(file, &segment, sizeof segment, header.e_phoff + index * sizeof segment) ||
        segment.p_type == PT_INTERP) {
      return NULL;
    }
    if (segment.p_type == PT_DYNAMIC) dynamic = segment;
  }
  // The dynamic linker itself can be run, and it has a library's name.
  Elf64_Dyn entry;
  for (uint64_t at = 0; at < dynamic.p_filesz; at += sizeof entry) {
    if (!tl_read_exactly(file, &entry, sizeof entry, dynamic.p_offset + at)) break;
    if (entry.d_tag == DT_SONAME) return NULL;
  }
  return "it is statically linked, so it loads no library";
}

static inline const char* tl_why_privileges_prevent_preloading(const char* path) {
  struct stat status;
  struct statvfs mount;
  if (stat(path, &status) != 0) return NULL;
  const char* why = NULL;
  if ((status.st_mode & S_ISUID) != 0 && status.st_uid != getuid()) {
    why = "it is set-user-ID, so the dynamic linker preloads nothing";
  } else if ((status.st_mode & S_ISGID) != 0 && status.st_gid != getgid()) {
    why = "it is set-group-ID, so the dynamic linker preloads nothing";
  } else if (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0) {
    why = "it has capabilities, so the dynamic linker preloads nothing";
  }
  return why != NULL && statvfs(path, &mount) == 0 && (mount.f_flag & ST_NOSUID) == 0 ? why : NULL;
}

// Null if nothing speaks against it. A script is judged by its interpreter.
static inline const char* tl_why_not_preloaded(const char* path) {
  char line[256];
  for (int scripts = 0; scripts < 4; ++scripts) {
    const long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char magic[2];
    const bool is_script = tl_read_exactly(file, magic, 2, 0) && memcmp(magic, "#!", 2) == 0;
    const char* why = NULL;
    if (is_script) {
      memset(line, 0, sizeof line);
      tl_read_exactly(file, line, sizeof line - 1, 2);
    } else if ((why = tl_why_privileges_prevent_preloading(path)) == NULL) {
      why = tl_why_elf_is_not_preloaded(file);
    }
    if (file >= 0) syscall(SYS_close, file);
    if (!is_script) return why;
    char* interpreter = line + strspn(line, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    path = interpreter;
  }
  return NULL;
}
