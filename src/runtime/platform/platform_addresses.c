#include <string.h>

#include "runtime/platform/platform_sockets.h"

#ifdef __ELF__
// In a fully static program these would need the C library's shared objects after all.
#pragma weak getaddrinfo
#pragma weak freeaddrinfo
#define TL_HAS_RESOLVER (getaddrinfo != NULL)
#else
#define TL_HAS_RESOLVER true
#endif

static void add_address(TlAddresses* addresses, TlSystemAddress found, uint16_t port) {
  const bool is_v4 = found.any.sa_family == AF_INET;
  *(is_v4 ? &found.v4.sin_port : &found.v6.sin6_port) = htons(port);
  TlAddress* address = &addresses->list[addresses->count++];
  address->size_bytes = is_v4 ? sizeof found.v4 : sizeof found.v6;
  memcpy(address->system_form, &found, address->size_bytes);
}

static void add_literal(TlAddresses* addresses, const char* host, uint16_t port) {
  TlSystemAddress v4 = {.v4 = {.sin_family = AF_INET}};
  TlSystemAddress v6 = {.v6 = {.sin6_family = AF_INET6}};
  if (inet_pton(AF_INET, host, &v4.v4.sin_addr) == 1) add_address(addresses, v4, port);
  if (inet_pton(AF_INET6, host, &v6.v6.sin6_addr) == 1) add_address(addresses, v6, port);
}

TlAddresses tl_rt_literal_addresses(const char* host, uint16_t port) {
  TlAddresses addresses = {0};
  if (!tl_rt_start_sockets()) return addresses;
  const bool is_localhost = strcmp(host, "localhost") == 0;
  add_literal(&addresses, is_localhost ? "127.0.0.1" : host, port);
  if (is_localhost) add_literal(&addresses, "::1", port);
  return addresses;
}

TlAddresses tl_rt_look_up_addresses(const char* host, uint16_t port) {
  TlAddresses addresses = {0};
  const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
  struct addrinfo* found = NULL;
  if (!TL_HAS_RESOLVER || !tl_rt_start_sockets() || getaddrinfo(host, NULL, &hints, &found) != 0)
    return addresses;
  for (const struct addrinfo* entry = found; entry != NULL && addresses.count < kTlMaxAddresses;
       entry = entry->ai_next) {
    if (entry->ai_family != AF_INET && entry->ai_family != AF_INET6) continue;
    TlSystemAddress address = {0};
    memcpy(&address, entry->ai_addr, entry->ai_addrlen);
    add_address(&addresses, address, port);
  }
  freeaddrinfo(found);
  return addresses;
}
