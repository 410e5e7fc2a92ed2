#include "store/unnamed_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "store/sqlite_api.hpp"

namespace tickline::store {
namespace {

constexpr int kSectorBytes = 4096;

struct File {
  sqlite3_file base;
  int descriptor;
};

int descriptor_of(sqlite3_file* file) {
  return reinterpret_cast<File*>(file)->descriptor;
}

int read_file(sqlite3_file* file, void* into, int size_bytes, sqlite3_int64 offset) {
  auto* bytes = static_cast<char*>(into);
  for (ssize_t done = 0, count = 0; done < size_bytes; done += count) {
    count = TEMP_FAILURE_RETRY(
        pread(descriptor_of(file), bytes + done, size_bytes - done, offset + done));
    if (count < 0) return SQLITE_IOERR_READ;
    if (count > 0) continue;
    std::memset(bytes + done, 0, size_bytes - done);
    return SQLITE_IOERR_SHORT_READ;
  }
  return SQLITE_OK;
}

int write_file(sqlite3_file* file, const void* from, int size_bytes, sqlite3_int64 offset) {
  const auto* bytes = static_cast<const char*>(from);
  for (ssize_t done = 0, count = 0; done < size_bytes; done += count) {
    count = TEMP_FAILURE_RETRY(
        pwrite(descriptor_of(file), bytes + done, size_bytes - done, offset + done));
    if (count <= 0) return count == 0 || errno == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE;
  }
  return SQLITE_OK;
}

int measure_file(sqlite3_file* file, sqlite3_int64* size_bytes) {
  struct stat status {};
  if (fstat(descriptor_of(file), &status) != 0) return SQLITE_IOERR_FSTAT;
  *size_bytes = status.st_size;
  return SQLITE_OK;
}

int truncate_file(sqlite3_file* file, sqlite3_int64 size_bytes) {
  return ftruncate(descriptor_of(file), size_bytes) == 0 ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
}

int close_file(sqlite3_file* file) {
  close(descriptor_of(file));
  return SQLITE_OK;
}

int do_nothing(sqlite3_file* /*file*/, int /*level*/) {
  return SQLITE_OK;
}

int tell_unlocked(sqlite3_file* /*file*/, int* is_locked) {
  *is_locked = 0;
  return SQLITE_OK;
}

constexpr sqlite3_io_methods kMethods{
    .iVersion = 1,
    .xClose = close_file,
    .xRead = read_file,
    .xWrite = write_file,
    .xTruncate = truncate_file,
    .xSync = do_nothing,  // Whoever gives the file its name waits for the disk.
    .xFileSize = measure_file,
    .xLock = do_nothing,
    .xUnlock = do_nothing,
    .xCheckReservedLock = tell_unlocked,
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return kSectorBytes; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return 0; }};

int open_file(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* file, int flags,
              int* granted_flags) {
  if ((flags & SQLITE_OPEN_MAIN_DB) == 0) {  // Such as the files of a large sort.
    sqlite3_vfs* usual = sqlite3_vfs_find(nullptr);
    return usual->xOpen(usual, path, file, flags, granted_flags);
  }
  const int descriptor =
      open(path, O_CLOEXEC | ((flags & SQLITE_OPEN_READWRITE) != 0 ? O_RDWR : O_RDONLY));
  *reinterpret_cast<File*>(file) = {{descriptor < 0 ? nullptr : &kMethods}, descriptor};
  if (granted_flags != nullptr) *granted_flags = flags;
  return descriptor < 0 ? SQLITE_CANTOPEN : SQLITE_OK;
}

int keep_path(sqlite3_vfs* /*vfs*/, const char* path, int capacity_bytes, char* full_path) {
  sqlite3_snprintf(capacity_bytes, full_path, "%s", path);
  return SQLITE_OK;
}

sqlite3_vfs* register_vfs() {
  static sqlite3_vfs vfs = *sqlite3_vfs_find(nullptr);
  vfs.zName = "tickline-unnamed";
  vfs.szOsFile = std::max(vfs.szOsFile, static_cast<int>(sizeof(File)));
  vfs.xOpen = open_file;
  vfs.xFullPathname = keep_path;
  sqlite3_vfs_register(&vfs, 0);
  return &vfs;
}

}  // namespace

const char* vfs_of_unnamed_files() {
  static const sqlite3_vfs* const vfs = register_vfs();
  return vfs->zName;
}

}  // namespace tickline::store
