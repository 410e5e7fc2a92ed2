#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/platform/platform_posix.h"

enum { kFolderFlags = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

const char* tl_rt_io_failure(void) {
  return strerror(errno);
}

bool tl_rt_keep_descriptor(TlDescriptor* descriptor, int fd) {
  if (fd >= 0 && fd <= STDERR_FILENO) {
    // The program would print into it.
    const int low_fd = fd;
    fd = fcntl(low_fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(low_fd);
  }
  struct stat status;
  if (fd < 0 || fstat(fd, &status) != 0) return false;
  *descriptor = (TlDescriptor){fd, status.st_dev, status.st_ino};
  return true;
}

bool tl_rt_descriptor_is_ours(const TlDescriptor* descriptor) {
  struct stat status;
  return descriptor->number != 0 && fstat(tl_rt_fd(descriptor), &status) == 0 &&
         (uint64_t)status.st_dev == descriptor->device && status.st_ino == descriptor->inode;
}

void tl_rt_close_descriptor(TlDescriptor* descriptor) {
  const bool is_ours = tl_rt_descriptor_is_ours(descriptor);
  const int fd = tl_rt_fd(descriptor);
  descriptor->number = 0;
  if (is_ours) close(fd);
}

// Returns why one could not be made, which says more than that the last is missing.
static int make_folders(const char* path) {
  char prefix[PATH_MAX];
  int error = ENOENT;
  for (size_t at = 0; path[at] != '\0' && at + 1 < sizeof prefix; ++at) {
    prefix[at] = path[at];
    prefix[at + 1] = '\0';
    if (path[at + 1] != '/' && path[at + 1] != '\0') continue;
    if (mkdir(prefix, 0777) != 0 && errno != EEXIST && errno != ENOENT) error = errno;
  }
  return error;
}

TlIoResult tl_rt_lock_folder(TlDescriptor* folder, const char* path) {
  if (!tl_rt_keep_descriptor(folder, open(path, kFolderFlags))) {
    const int error = errno == ENOENT ? make_folders(path) : errno;
    if (!tl_rt_keep_descriptor(folder, open(path, kFolderFlags))) {
      errno = error;
      return kTlIoFailed;
    }
  }
  // A file system without locks serves one process at a time well enough.
  if (flock(tl_rt_fd(folder), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return kTlIoDone;
  tl_rt_close_descriptor(folder);
  return kTlIoBusy;
}

void tl_rt_unlock_folder(TlDescriptor* folder) {
  // A child may have a copy of the descriptor.
  if (tl_rt_descriptor_is_ours(folder)) flock(tl_rt_fd(folder), LOCK_UN);
  tl_rt_close_descriptor(folder);
}

bool tl_rt_list_folder(const TlDescriptor* folder, bool (*visit)(const char* name, void* user),
                       void* user) {
  const int fd = openat(tl_rt_fd(folder), ".", kFolderFlags);
  if (fd < 0) return false;
  DIR* entries = fdopendir(fd);
  if (entries == NULL) {
    close(fd);
    return false;
  }
  bool is_whole = true;
  for (const struct dirent* entry; is_whole && (entry = readdir(entries)) != NULL;)
    is_whole = visit(entry->d_name, user);
  closedir(entries);
  return is_whole;
}

bool tl_rt_describe_file(const TlDescriptor* folder, const char* name, TlFileFacts* facts) {
  struct stat status;
  if (fstatat(tl_rt_fd(folder), name, &status, AT_SYMLINK_NOFOLLOW) != 0) return false;
#ifdef __APPLE__
  const struct timespec written = status.st_mtimespec;
#else
  const struct timespec written = status.st_mtim;
#endif
  *facts = (TlFileFacts){(int64_t)written.tv_sec * 1000000000 + written.tv_nsec,
                         (uint64_t)status.st_size};
  return S_ISREG(status.st_mode);
}

bool tl_rt_path_exists(const char* path) {
  return access(path, F_OK) == 0;
}

FILE* tl_rt_open_to_read(const char* path) {
  return fopen(path, "rbe");
}

bool tl_rt_create_file(const TlDescriptor* folder, const char* name, TlDescriptor* file) {
  const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
  if (!tl_rt_keep_descriptor(file, openat(tl_rt_fd(folder), name, flags, 0666))) return false;
  flock(tl_rt_fd(file), LOCK_EX | LOCK_NB);
  return true;
}

bool tl_rt_file_has_writer(const TlDescriptor* folder, const char* name) {
  const int fd = openat(tl_rt_fd(folder), name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (fd < 0) return true;
  const bool is_locked = flock(fd, LOCK_SH | LOCK_NB) != 0;
  close(fd);
  return is_locked;
}

bool tl_rt_append(const TlDescriptor* file, uint64_t file_bytes, const uint8_t* bytes,
                  size_t count) {
  for (size_t done = 0; done < count;) {
    const ssize_t written =
        pwrite(tl_rt_fd(file), bytes + done, count - done, (off_t)(file_bytes + done));
    if (written <= 0) {
      const int error = errno;
      if (done != 0 && ftruncate(tl_rt_fd(file), (off_t)file_bytes) != 0) return false;
      errno = error;
      return false;
    }
    done += (size_t)written;
  }
  return true;
}

bool tl_rt_rename_file(const TlDescriptor* folder, const char* name, const char* new_name) {
  return renameat(tl_rt_fd(folder), name, tl_rt_fd(folder), new_name) == 0;
}

bool tl_rt_remove_file(const TlDescriptor* folder, const char* name) {
  return unlinkat(tl_rt_fd(folder), name, 0) == 0 || errno == ENOENT;
}
