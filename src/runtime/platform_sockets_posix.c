#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>

#include "runtime/platform_posix.h"

// In a fully static program these would need the C library's shared objects after all.
#pragma weak getaddrinfo
#pragma weak freeaddrinfo

typedef union SystemAddress {
  struct sockaddr any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
} SystemAddress;
_Static_assert(sizeof(SystemAddress) <= sizeof((TlAddress){0}.system_form), "an address fits");

static void add_address(TlAddresses* addresses, SystemAddress found, uint16_t port) {
  const bool is_v4 = found.any.sa_family == AF_INET;
  *(is_v4 ? &found.v4.sin_port : &found.v6.sin6_port) = htons(port);
  TlAddress* address = &addresses->list[addresses->count++];
  address->size_bytes = is_v4 ? sizeof found.v4 : sizeof found.v6;
  memcpy(address->system_form, &found, address->size_bytes);
}

static void add_literal(TlAddresses* addresses, const char* host, uint16_t port) {
  SystemAddress v4 = {.v4 = {.sin_family = AF_INET}};
  SystemAddress v6 = {.v6 = {.sin6_family = AF_INET6}};
  if (inet_pton(AF_INET, host, &v4.v4.sin_addr) == 1) add_address(addresses, v4, port);
  if (inet_pton(AF_INET6, host, &v6.v6.sin6_addr) == 1) add_address(addresses, v6, port);
}

TlAddresses tl_rt_literal_addresses(const char* host, uint16_t port) {
  TlAddresses addresses = {0};
  const bool is_localhost = strcmp(host, "localhost") == 0;
  add_literal(&addresses, is_localhost ? "127.0.0.1" : host, port);
  if (is_localhost) add_literal(&addresses, "::1", port);
  return addresses;
}

TlAddresses tl_rt_look_up_addresses(const char* host, uint16_t port) {
  TlAddresses addresses = {0};
  const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
  struct addrinfo* found = NULL;
  if (getaddrinfo == NULL || getaddrinfo(host, NULL, &hints, &found) != 0) return addresses;
  for (const struct addrinfo* entry = found; entry != NULL && addresses.count < kTlMaxAddresses;
       entry = entry->ai_next) {
    if (entry->ai_family != AF_INET && entry->ai_family != AF_INET6) continue;
    SystemAddress address = {0};
    memcpy(&address, entry->ai_addr, entry->ai_addrlen);
    add_address(&addresses, address, port);
  }
  freeaddrinfo(found);
  return addresses;
}

bool tl_rt_begin_connecting(TlDescriptor* opened, const TlAddress* address) {
  SystemAddress target;
  memcpy(&target, address->system_form, sizeof target);
  const int flags = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC;
  if (!tl_rt_keep_descriptor(opened, socket(target.any.sa_family, flags, 0))) return false;
  const int on = 1;
  setsockopt(tl_rt_fd(opened), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return connect(tl_rt_fd(opened), &target.any, (socklen_t)address->size_bytes) == 0 ||
         errno == EINPROGRESS;
}

TlIoResult tl_rt_finish_connecting(const TlDescriptor* socket) {
  struct pollfd wait = {tl_rt_fd(socket), POLLOUT, 0};
  if (poll(&wait, 1, 0) <= 0) return kTlIoBusy;
  return wait.revents == POLLOUT ? kTlIoDone : kTlIoFailed;
}

static TlIoResult result_of(ssize_t moved_bytes, size_t* count) {
  *count = moved_bytes > 0 ? (size_t)moved_bytes : 0;
  if (moved_bytes > 0) return kTlIoDone;
  return moved_bytes < 0 && (errno == EAGAIN || errno == EINTR) ? kTlIoBusy : kTlIoFailed;
}

TlIoResult tl_rt_send(const TlDescriptor* socket, const uint8_t* bytes, size_t* count) {
  return result_of(send(tl_rt_fd(socket), bytes, *count, MSG_NOSIGNAL | MSG_DONTWAIT), count);
}

TlIoResult tl_rt_receive(const TlDescriptor* socket, uint8_t* bytes, size_t* count) {
  return result_of(recv(tl_rt_fd(socket), bytes, *count, MSG_DONTWAIT), count);
}

void tl_rt_wait_for_socket(TlSocketWait wait, int timeout_ms) {
  struct pollfd entry = {wait.socket.number != 0 ? tl_rt_fd(&wait.socket) : -1,
                         (short)(POLLIN | (wait.wants_to_write ? POLLOUT : 0)), 0};
  poll(&entry, 1, timeout_ms);
}
