#include "runtime/remote/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <string.h>

// In a fully static program these would need the C library's shared objects after all.
#pragma weak getaddrinfo
#pragma weak freeaddrinfo

static void add_literal(TlAddresses* addresses, const char* host, uint16_t port) {
  struct sockaddr_in v4 = {.sin_family = AF_INET, .sin_port = htons(port)};
  struct sockaddr_in6 v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)};
  if (inet_pton(AF_INET, host, &v4.sin_addr) == 1) addresses->list[addresses->count++].v4 = v4;
  if (inet_pton(AF_INET6, host, &v6.sin6_addr) == 1) addresses->list[addresses->count++].v6 = v6;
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
    union TlAddress* address = &addresses.list[addresses.count++];
    memcpy(address, entry->ai_addr, entry->ai_addrlen);
    if (entry->ai_family == AF_INET) {
      address->v4.sin_port = htons(port);
    } else {
      address->v6.sin6_port = htons(port);
    }
  }
  freeaddrinfo(found);
  return addresses;
}
