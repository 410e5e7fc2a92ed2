// libc's streams make their system calls past the wrappers. So the calls on a stream are recorded
// instead, where its buffer shows that they will reach the file.

#include <errno.h>
#include <stdio.h>
#include <stdio_ext.h>

#include "preload/files/file_zones.h"

#undef fread_unlocked
#undef fwrite_unlocked

// Negative for a stream in memory, whose own field for it holds whatever malloc left there.
static int descriptor_under(FILE* stream) {
  const int saved_errno = errno;
  const int fd = fileno_unlocked(stream);
  errno = saved_errno;
  return fd;
}

static void begin_stream_access(Call* call, FILE* stream, FileAccess access) {
  if (is_active()) begin_file_access(call, describe(descriptor_under(stream)), access);
}

static bool fits(size_t size, size_t count, const char* next, const char* end) {
  return end >= next && size * count <= (size_t)(end - next);
}

#define STREAM_CALL(is_buffered, access, original_call) \
  if (is_buffered) return (original_call);              \
  CALL(call, 0);                                        \
  begin_stream_access(&call, stream, access);           \
  return (original_call)

#define READ(original_call)                                                             \
  STREAM_CALL(fits(size, count, stream->_IO_read_ptr, stream->_IO_read_end), kFileRead, \
              original_call)
#define WRITE(original_call)                                                               \
  STREAM_CALL(fits(size, count, stream->_IO_write_ptr, stream->_IO_write_end), kFileWrite, \
              original_call)

WRAPPER(size_t, fread, void* bytes, size_t size, size_t count, FILE* stream) {
  READ(ORIGINAL(fread)(bytes, size, count, stream));
}

WRAPPER(size_t, fread_unlocked, void* bytes, size_t size, size_t count, FILE* stream) {
  READ(ORIGINAL(fread_unlocked)(bytes, size, count, stream));
}

WRAPPER(size_t, __fread_chk, void* bytes, size_t capacity, size_t size, size_t count,
        FILE* stream) {
  READ(ORIGINAL(__fread_chk)(bytes, capacity, size, count, stream));
}

WRAPPER(size_t, fwrite, const void* bytes, size_t size, size_t count, FILE* stream) {
  WRITE(ORIGINAL(fwrite)(bytes, size, count, stream));
}

WRAPPER(size_t, fwrite_unlocked, const void* bytes, size_t size, size_t count, FILE* stream) {
  WRITE(ORIGINAL(fwrite_unlocked)(bytes, size, count, stream));
}

WRAPPER(int, fflush, FILE* stream) {
  STREAM_CALL(stream == NULL || __fpending(stream) == 0, kFileWrite, ORIGINAL(fflush)(stream));
}

WRAPPER(int, fclose, FILE* stream) {
  CALL(call, 0);
  if (__fpending(stream) != 0) begin_stream_access(&call, stream, kFileWrite);
  forget_descriptor(descriptor_under(stream));
  return ORIGINAL(fclose)(stream);
}
