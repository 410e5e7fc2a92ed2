#include "preload/http/server.h"

#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "preload/core/short_lock.h"
#include "preload/core/wrap.h"
#include "preload/http/exchanges.h"

struct Connection {
  ShortLock lock;  // One thread may read while another writes.
  pid_t reader;
  bool is_followed;
  bool reply_has_begun;
  HttpStream requests;
  HttpStream replies;
  Exchanges exchanges;
};

static HttpBytes bytes_of(const struct iovec* part, size_t* limit_bytes) {
  const HttpBytes bytes = {part->iov_base,
                           part->iov_len < *limit_bytes ? part->iov_len : *limit_bytes};
  *limit_bytes -= bytes.count;
  return bytes;
}

static void end_all_exchanges(Connection* connection, const char* error) {
  Exchanges* exchanges = &connection->exchanges;
  for (Exchange* oldest; (oldest = nth_exchange(exchanges, 0)) != NULL;) {
    const bool is_whole =
        connection->reply_has_begun && http_body_is_open_ended(&connection->replies);
    end_step_of(exchanges, oldest, connection->reply_has_begun ? &connection->replies : NULL,
                is_whole ? NULL : error);
    remove_oldest_exchange(exchanges);
    connection->reply_has_begun = false;
  }
  connection->is_followed = false;
}

static void give_up(Connection* connection, const char* why) {
  if (connection->exchanges.count != 0)
    tl_impl_warn("(connection_not_followed)requests on a connection were left out: %s", why);
  end_all_exchanges(connection, why);
}

static void take_request_part(Connection* connection, int fd, HttpBytes bytes) {
  Exchanges* exchanges = &connection->exchanges;
  while (connection->is_followed) {
    const HttpBytes before = bytes;
    const uint64_t body_bytes_before = connection->requests.body_bytes;
    switch (next_http_event(&connection->requests, &bytes)) {
      case kHttpStartLine:
        note_start_line(exchanges, &connection->requests);
        break;
      case kHttpHeader:
        note_header(exchanges, &connection->requests);
        break;
      case kHttpHeadEnd:
        if (!begin_exchange(exchanges, fd)) give_up(connection, "too many were pipelined");
        break;
      case kHttpBodyBytes: {
        const size_t count = (size_t)(connection->requests.body_bytes - body_bytes_before);
        note_body(exchanges, (Piece){before.next != NULL ? bytes.next - count : NULL, count});
        break;
      }
      case kHttpMessageEnd:
        note_request_end(exchanges);
        break;
      case kHttpLost:  // The replies that are due are still followed.
        connection->is_followed = exchanges->count != 0;
        return;
      case kHttpNeedsBytes:
        return;
    }
  }
}

static bool may_bring_requests(int fd, Buffers buffers) {
  const struct iovec* part = buffers.parts;
  while (part->iov_len == 0) ++part;
  const int first = part->iov_base != NULL ? *(const unsigned char*)part->iov_base : 0;
  int type = 0;
  socklen_t type_bytes = sizeof type;
  return first >= 'A' && first <= 'Z' &&
         getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &type_bytes) == 0 && type == SOCK_STREAM;
}

static bool start_connection(Descriptor* descriptor) {
  if (descriptor->connection == NULL) {
    void* memory =
        mmap(NULL, sizeof(Connection), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return false;
    descriptor->connection = memory;
  }
  Connection* connection = descriptor->connection;
  // A forked child may still have its parent's.
  for (; connection->exchanges.count != 0; remove_oldest_exchange(&connection->exchanges))
    nth_exchange(&connection->exchanges, 0)->open_step = 0;
  memset(connection, 0, offsetof(Connection, requests.line));
  memset(&connection->replies, 0, offsetof(HttpStream, line));
  connection->replies.is_reply = connection->is_followed = true;
  connection->reader = getpid();
  connection->exchanges.sent_body_bytes = 0;
  return true;
}

static void release(Descriptor* descriptor, bool was_followed) {
  Connection* connection = descriptor->connection;
  if (was_followed) work_for_oldest_exchange(&connection->exchanges);
  if (!connection->is_followed) descriptor->kind = kOtherDescriptor;
  release_short_lock(&connection->lock);
}

void take_request_bytes(int fd, Descriptor* descriptor, Buffers buffers, size_t bytes) {
  if (descriptor->kind == kNewSocket) {
    const int saved_errno = errno;
    const bool is_http = may_bring_requests(fd, buffers) && start_connection(descriptor);
    errno = saved_errno;
    descriptor->kind = is_http ? kHttpSocket : kOtherDescriptor;
    if (!is_http) return;
  }
  Connection* connection = descriptor->connection;
  if (!take_short_lock(&connection->lock)) return;
  for (size_t index = 0; index < buffers.count && bytes != 0; ++index)
    take_request_part(connection, fd, bytes_of(&buffers.parts[index], &bytes));
  // The reply that a client reads also starts with a capital, and is no reason to leave a request.
  release(descriptor, connection->is_followed);
}

// Returns the number of requests that are answered, counting from `answered`. Past the reply that
// leaves HTTP, the stream is not followed.
static uint32_t walk_replies(Connection* connection, HttpStream* replies, HttpBytes bytes,
                             uint32_t answered) {
  const bool is_written = replies == &connection->replies;
  for (HttpEvent event; (event = next_http_event(replies, &bytes)) != kHttpNeedsBytes;) {
    if (event == kHttpLost) {
      if (is_written) give_up(connection, "a reply was not HTTP/1.x");
      break;
    }
    // A refusal of a request that could not be read answers none.
    Exchange* exchange = nth_exchange(&connection->exchanges, answered);
    if (exchange == NULL) continue;
    const bool leaves_http =
        replies->status == 101 || (exchange->is_tunnel && replies->status / 100 == 2);
    if (event == kHttpHeadEnd && (exchange->is_head || leaves_http)) skip_http_body(replies);
    const bool is_answer = replies->status >= 200 || leaves_http;
    if (is_written) connection->reply_has_begun = is_answer && event != kHttpMessageEnd;
    if (event != kHttpMessageEnd || !is_answer) continue;
    end_step_of(&connection->exchanges, exchange, replies, NULL);
    if (is_written) remove_oldest_exchange(&connection->exchanges);
    answered += !is_written;
    if (!leaves_http) continue;
    if (is_written) end_all_exchanges(connection, "the connection left HTTP");
    break;
  }
  return answered;
}

void foresee_reply_bytes(Descriptor* descriptor, Buffers buffers) {
  Connection* connection = descriptor->connection;
  if (!take_short_lock(&connection->lock)) return;
  HttpStream ahead;
  memcpy(&ahead, &connection->replies,
         offsetof(HttpStream, line) + connection->replies.line_bytes + 1);
  size_t limit_bytes = SIZE_MAX;
  uint32_t answered = 0;
  for (size_t index = 0; index < buffers.count; ++index) {
    answered =
        walk_replies(connection, &ahead, bytes_of(&buffers.parts[index], &limit_bytes), answered);
  }
  release(descriptor, true);
}

void take_reply_bytes(Descriptor* descriptor, Buffers buffers, size_t bytes) {
  Connection* connection = descriptor->connection;
  if (!take_short_lock(&connection->lock)) return;
  for (size_t index = 0; index < buffers.count && bytes != 0 && connection->is_followed; ++index)
    walk_replies(connection, &connection->replies, bytes_of(&buffers.parts[index], &bytes), 0);
  release(descriptor, true);
}

bool end_connection(Connection* connection) {
  if (connection->reader != getpid() || !take_short_lock(&connection->lock)) return false;
  end_all_exchanges(connection, "the connection was closed before the end of the reply");
  release_short_lock(&connection->lock);
  return true;
}

// What an event loop does next may be for any of its connections.

WRAPPER(int, epoll_wait, int fd, struct epoll_event* events, int capacity, int limit_ms) {
  end_loan(kLoanOfRequest);
  return ORIGINAL(epoll_wait)(fd, events, capacity, limit_ms);
}

WRAPPER(int, epoll_pwait, int fd, struct epoll_event* events, int capacity, int limit_ms,
        const sigset_t* signals) {
  end_loan(kLoanOfRequest);
  return ORIGINAL(epoll_pwait)(fd, events, capacity, limit_ms, signals);
}
