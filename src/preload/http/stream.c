#include "preload/http/stream.h"

#include <string.h>

#include "preload/core/letters.h"

typedef enum State {
  kBeforeMessage,
  kInHeaders,
  kInBody,
  kInOpenBody,
  kBeforeChunk,
  kInChunk,
  kAfterChunk,
  kInTrailers,
  kAtMessageEnd,
  kLost,
} State;

enum { kMaxMethodBytes = 24 };

static const char* after_prefix(const char* text, const char* lower_case_prefix) {
  for (; *lower_case_prefix != '\0'; ++text, ++lower_case_prefix) {
    if (lower_case(*text) != *lower_case_prefix) return NULL;
  }
  return text;
}

static bool read_number(const char* text, uint64_t base, uint64_t* number) {
  static const char kDigits[] = "0123456789abcdef";
  const char* const start = text;
  for (*number = 0;; ++text) {
    const char* digit = memchr(kDigits, lower_case(*text), base);
    if (digit == NULL) return text != start;
    if (*number > INT64_MAX / 32) return false;
    *number = *number * base + (uint64_t)(digit - kDigits);
  }
}

const char* http_header_value(const char* line, const char* name) {
  const char* rest = after_prefix(line, name);
  return rest != NULL && *rest == ':' ? rest + 1 + strspn(rest + 1, " \t") : NULL;
}

static size_t method_bytes(const char* line) {
  size_t bytes = 0;
  while ((line[bytes] >= 'A' && line[bytes] <= 'Z') || line[bytes] == '-' || line[bytes] == '_')
    ++bytes;
  return bytes;
}

// Another protocol may send no line break for a long time.
static bool may_start_message(const HttpStream* stream) {
  const size_t bytes = method_bytes(stream->line);
  if (bytes == stream->line_bytes || stream->line[bytes] == '\r') return bytes <= kMaxMethodBytes;
  return bytes != 0 && bytes <= kMaxMethodBytes &&
         stream->line[bytes] == (stream->is_reply ? '/' : ' ');
}

static bool read_start_line(HttpStream* stream) {
  stream->is_chunked = stream->has_length = false;
  stream->bytes_left = stream->body_bytes = 0;
  const char* line = stream->line;
  if (stream->is_reply) {
    uint64_t status = 0;
    const bool is_sound = stream->line_bytes >= 12 && memcmp(line, "HTTP/1.", 7) == 0 &&
                          read_number(line + 9, 10, &status) && status < 1000;
    stream->status = (int)status;
    return is_sound;
  }
  if (!may_start_message(stream) || line[method_bytes(line)] != ' ') return false;
  const char* target = line + method_bytes(line) + 1;
  const char* space = strchr(target, ' ');
  if (space == NULL) return *target == '/' && stream->line_bytes == kHttpLineBytes - 1;
  // The cut of a long line may fall in its version.
  const size_t version_bytes = stream->line_bytes == kHttpLineBytes - 1 ? strnlen(space, 8) : 8;
  return strncmp(space, " HTTP/1.", version_bytes) == 0;
}

static bool read_header(HttpStream* stream) {
  const char* length = http_header_value(stream->line, "content-length");
  if (length != NULL) return stream->has_length = read_number(length, 10, &stream->bytes_left);
  const char* codings = http_header_value(stream->line, "transfer-encoding");
  if (codings == NULL) return true;
  const char* comma = strrchr(codings, ',');
  const char* last = comma != NULL ? comma + 1 + strspn(comma + 1, " \t") : codings;
  stream->is_chunked = after_prefix(last, "chunked") != NULL;
  return true;
}

static State state_after_head(const HttpStream* stream) {
  if (stream->is_reply && (stream->status < 200 || stream->status == 204 || stream->status == 304))
    return kAtMessageEnd;
  if (stream->is_chunked) return kBeforeChunk;
  if (stream->bytes_left != 0) return kInBody;
  return stream->is_reply && !stream->has_length ? kInOpenBody : kAtMessageEnd;
}

static HttpEvent go_to(HttpStream* stream, State state, HttpEvent event) {
  stream->state = state;
  return state == kLost ? kHttpLost : event;
}

// kHttpNeedsBytes if the line is no event.
static HttpEvent read_line(HttpStream* stream) {
  const bool is_empty = stream->line_bytes == 0;
  switch (stream->state) {
    case kBeforeMessage:
      if (is_empty) return kHttpNeedsBytes;
      return go_to(stream, read_start_line(stream) ? kInHeaders : kLost, kHttpStartLine);
    case kInHeaders:
      if (is_empty) return go_to(stream, state_after_head(stream), kHttpHeadEnd);
      return go_to(stream, read_header(stream) ? kInHeaders : kLost, kHttpHeader);
    case kBeforeChunk:
      if (!read_number(stream->line, 16, &stream->bytes_left))
        return go_to(stream, kLost, kHttpLost);
      return go_to(stream, stream->bytes_left != 0 ? kInChunk : kInTrailers, kHttpNeedsBytes);
    case kAfterChunk:
      return go_to(stream, is_empty ? kBeforeChunk : kLost, kHttpNeedsBytes);
    default:
      return go_to(stream, is_empty ? kAtMessageEnd : kInTrailers, kHttpNeedsBytes);
  }
}

// Returns whether the line is whole.
static bool extend_line(HttpStream* stream, HttpBytes* bytes) {
  if (stream->line_is_over) stream->line_bytes = 0;
  const char* end = memchr(bytes->next, '\n', bytes->count);
  const size_t text_bytes = end != NULL ? (size_t)(end - bytes->next) : bytes->count;
  const size_t room_bytes = kHttpLineBytes - 1 - stream->line_bytes;
  const size_t kept_bytes = text_bytes < room_bytes ? text_bytes : room_bytes;
  memcpy(stream->line + stream->line_bytes, bytes->next, kept_bytes);
  stream->line_bytes += (uint32_t)kept_bytes;
  stream->line_is_over = end != NULL;
  bytes->next += text_bytes + stream->line_is_over;
  bytes->count -= text_bytes + stream->line_is_over;
  if (end != NULL && stream->line_bytes != 0 && stream->line[stream->line_bytes - 1] == '\r')
    --stream->line_bytes;
  stream->line[stream->line_bytes] = '\0';
  return stream->line_is_over;
}

static HttpEvent take_body(HttpStream* stream, HttpBytes* bytes) {
  size_t taken = bytes->count;
  if (stream->state != kInOpenBody) {
    if (stream->bytes_left < taken) taken = (size_t)stream->bytes_left;
    stream->bytes_left -= taken;
    if (stream->bytes_left == 0)
      stream->state = stream->state == kInChunk ? kAfterChunk : kAtMessageEnd;
  }
  stream->body_bytes += taken;
  bytes->count -= taken;
  if (bytes->next != NULL) bytes->next += taken;
  return kHttpBodyBytes;
}

HttpEvent next_http_event(HttpStream* stream, HttpBytes* bytes) {
  for (;;) {
    const State state = (State)stream->state;
    if (state == kLost) return kHttpLost;
    if (state == kAtMessageEnd) return go_to(stream, kBeforeMessage, kHttpMessageEnd);
    if (bytes->count == 0) return kHttpNeedsBytes;
    if (state == kInBody || state == kInChunk || state == kInOpenBody)
      return take_body(stream, bytes);
    if (bytes->next == NULL) return go_to(stream, kLost, kHttpLost);
    if (extend_line(stream, bytes)) {
      const HttpEvent event = read_line(stream);
      if (event != kHttpNeedsBytes) return event;
    } else if (state == kBeforeMessage && !may_start_message(stream)) {
      return go_to(stream, kLost, kHttpLost);
    }
  }
}

void skip_http_body(HttpStream* stream) {
  stream->state = kAtMessageEnd;
}

bool http_body_is_open_ended(const HttpStream* stream) {
  return stream->state == kInOpenBody;
}
