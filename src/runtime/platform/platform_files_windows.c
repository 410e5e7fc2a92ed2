// A folder cannot be locked here, so its descriptor is a lock file inside it, and its `device` is
// the folder's path. A program cannot close what it has no handle of, so nothing is checked.

#include <errno.h>
#include <share.h>
#include <string.h>
#include <wchar.h>

#include "runtime/platform/platform_sockets.h"
#include "runtime/platform/platform_windows.h"

static const char kLockName[] = ".tickline-lock";
enum { kSharesAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static HANDLE handle_of(const TlDescriptor* descriptor) {
  return (HANDLE)descriptor->number;
}

// The sender's lock guards the text.
const char* tl_rt_io_failure(void) {
  static char text[512];
  const DWORD error = GetLastError();
  wchar_t wide[256];
  DWORD units = FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      NULL, error, 0, wide, ARRAYSIZE(wide), NULL);
  while (units > 0 && (wide[units - 1] <= ' ' || wide[units - 1] == '.')) --units;
  text[tl_rt_narrow(wide, units, text, sizeof text - 1)] = '\0';
  if (units == 0) snprintf(text, sizeof text, "error %lu", (unsigned long)error);
  return text;
}

bool tl_rt_descriptor_is_ours(const TlDescriptor* descriptor) {
  return descriptor->number != 0;
}

void tl_rt_close_descriptor(TlDescriptor* descriptor) {
  const TlDescriptor closed = *descriptor;
  *descriptor = (TlDescriptor){0};
  if (closed.number == 0) return;
  if (closed.inode == kTlSocketDescriptor) {
    closesocket((SOCKET)closed.number);
  } else {
    CloseHandle(handle_of(&closed));
    tl_rt_free((void*)(uintptr_t)closed.device);
  }
}

// For tl_rt_free. Null with the last error set.
static wchar_t* join(const wchar_t* folder, const char* name) {
  wchar_t* wide_name = tl_rt_widen(name);
  if (wide_name == NULL) return NULL;
  size_t units = wcslen(folder);
  wchar_t* path = tl_rt_allocate((units + wcslen(wide_name) + 2) * sizeof *path);
  if (path != NULL) {
    memcpy(path, folder, units * sizeof *path);
    if (path[units - 1] != '\\') path[units++] = '\\';
    memcpy(path + units, wide_name, (wcslen(wide_name) + 1) * sizeof *path);
  }
  tl_rt_free(wide_name);
  return path;
}

static wchar_t* path_in(const TlDescriptor* folder, const char* name) {
  return join((const wchar_t*)(uintptr_t)folder->device, name);
}

// Frees the path, which may be null. Null if it fails.
static HANDLE open_file(wchar_t* path, DWORD access, DWORD sharing, DWORD creation) {
  if (path == NULL) return NULL;
  HANDLE file = CreateFileW(path, access, sharing, NULL, creation, FILE_ATTRIBUTE_NORMAL, NULL);
  tl_rt_free(path);
  return file != INVALID_HANDLE_VALUE ? file : NULL;
}

// Leaves the last error at why the deepest that has a parent could not be made.
static bool make_folders(wchar_t* path) {
  if (CreateDirectoryW(path, NULL) || GetLastError() == ERROR_ALREADY_EXISTS) return true;
  wchar_t* const separator = wcsrchr(path, '\\');
  if (GetLastError() != ERROR_PATH_NOT_FOUND || separator == NULL || separator - path < 4)
    return false;
  *separator = '\0';
  const bool has_parent = make_folders(path);
  *separator = '\\';
  return has_parent && (CreateDirectoryW(path, NULL) || GetLastError() == ERROR_ALREADY_EXISTS);
}

static HANDLE open_lock_file(const wchar_t* folder) {
  return open_file(join(folder, kLockName), GENERIC_READ, kSharesAll, OPEN_ALWAYS);
}

TlIoResult tl_rt_lock_folder(TlDescriptor* folder, const char* path) {
  wchar_t* wide = tl_rt_widen_path(path);
  if (wide == NULL) return kTlIoFailed;
  HANDLE lock = open_lock_file(wide);
  if (lock == NULL && GetLastError() == ERROR_PATH_NOT_FOUND && make_folders(wide))
    lock = open_lock_file(wide);
  if (lock == NULL) {
    tl_rt_free(wide);
    return GetLastError() == ERROR_SHARING_VIOLATION ? kTlIoBusy : kTlIoFailed;
  }
  *folder = (TlDescriptor){(intptr_t)lock, (uintptr_t)wide, kTlFolderDescriptor};
  // A file system without locks serves one process at a time well enough.
  if (LockFile(lock, 0, 0, 1, 0) || GetLastError() != ERROR_LOCK_VIOLATION) return kTlIoDone;
  tl_rt_close_descriptor(folder);
  return kTlIoBusy;
}

void tl_rt_unlock_folder(TlDescriptor* folder) {
  // Closing would unlock it too, but in the system's own time.
  if (folder->number != 0) UnlockFile(handle_of(folder), 0, 0, 1, 0);
  tl_rt_close_descriptor(folder);
}

bool tl_rt_list_folder(const TlDescriptor* folder, bool (*visit)(const char* name, void* user),
                       void* user) {
  wchar_t* pattern = path_in(folder, "*");
  if (pattern == NULL) return false;
  WIN32_FIND_DATAW entry;
  HANDLE search =
      FindFirstFileExW(pattern, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
  tl_rt_free(pattern);
  if (search == INVALID_HANDLE_VALUE) return false;
  bool is_whole;
  do {
    char name[3 * MAX_PATH + 1];
    name[tl_rt_narrow(entry.cFileName, wcslen(entry.cFileName), name, sizeof name - 1)] = '\0';
    is_whole = visit(name, user);
  } while (is_whole && FindNextFileW(search, &entry));
  FindClose(search);
  return is_whole;
}

// Not from the listing, whose sizes lag behind for a file that is open.
bool tl_rt_describe_file(const TlDescriptor* folder, const char* name, TlFileFacts* facts) {
  wchar_t* path = path_in(folder, name);
  WIN32_FILE_ATTRIBUTE_DATA data;
  const bool exists = path != NULL && GetFileAttributesExW(path, GetFileExInfoStandard, &data);
  tl_rt_free(path);
  if (!exists) return false;
  *facts = (TlFileFacts){tl_rt_unix_ns_of(data.ftLastWriteTime),
                         (uint64_t)data.nFileSizeHigh << 32 | data.nFileSizeLow};
  return (data.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) == 0;
}

bool tl_rt_path_exists(const char* path) {
  wchar_t* wide = tl_rt_widen_path(path);
  const bool exists = wide != NULL && GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES;
  tl_rt_free(wide);
  return exists;
}

FILE* tl_rt_open_to_read(const char* path) {
  wchar_t* wide = tl_rt_widen_path(path);
  if (wide == NULL) errno = GetLastError() == ERROR_NO_UNICODE_TRANSLATION ? EILSEQ : ENOENT;
  FILE* file = wide != NULL ? _wfsopen(wide, L"rbN", _SH_DENYNO) : NULL;
  tl_rt_free(wide);
  return file;
}

bool tl_rt_create_file(const TlDescriptor* folder, const char* name, TlDescriptor* file) {
  HANDLE handle = open_file(path_in(folder, name), GENERIC_WRITE, kSharesAll, CREATE_NEW);
  if (handle != NULL) *file = (TlDescriptor){(intptr_t)handle, 0, kTlFileDescriptor};
  return handle != NULL;
}

// It cannot be opened with writers shut out while there is one.
bool tl_rt_file_has_writer(const TlDescriptor* folder, const char* name) {
  HANDLE file = open_file(path_in(folder, name), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                          OPEN_EXISTING);
  if (file != NULL) CloseHandle(file);
  return file == NULL;
}

bool tl_rt_append(const TlDescriptor* file, uint64_t file_bytes, const uint8_t* bytes,
                  size_t count) {
  OVERLAPPED place = {.Offset = (DWORD)file_bytes, .OffsetHigh = (DWORD)(file_bytes >> 32)};
  DWORD written = 0;
  const bool has_written = WriteFile(handle_of(file), bytes, (DWORD)count, &written, &place);
  if (has_written && written == count) return true;
  const DWORD error = has_written ? ERROR_DISK_FULL : GetLastError();
  FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)file_bytes};
  SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo, &end, sizeof end);
  SetLastError(error);
  return false;
}

bool tl_rt_rename_file(const TlDescriptor* folder, const char* name, const char* new_name) {
  wchar_t* from = path_in(folder, name);
  wchar_t* to = path_in(folder, new_name);
  const bool is_done =
      from != NULL && to != NULL && MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING);
  tl_rt_free(from);
  tl_rt_free(to);
  return is_done;
}

bool tl_rt_remove_file(const TlDescriptor* folder, const char* name) {
  wchar_t* path = path_in(folder, name);
  const bool is_gone =
      path != NULL && (DeleteFileW(path) || GetLastError() == ERROR_FILE_NOT_FOUND);
  tl_rt_free(path);
  return is_gone;
}
