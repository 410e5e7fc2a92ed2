// Where the recorder is.

#pragma once

#include <netinet/in.h>
#include <stdbool.h>

enum { kTlMaxAddresses = 4 };

typedef struct TlAddresses {
  int count;
  union TlAddress {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
  } list[kTlMaxAddresses];
} TlAddresses;

// Needs no name server. It finds none if the host is a name other than "localhost".
TlAddresses tl_rt_literal_addresses(const char* host, uint16_t port);
// May take seconds.
TlAddresses tl_rt_look_up_addresses(const char* host, uint16_t port);
