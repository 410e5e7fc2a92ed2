// What is alike in Winsock and in POSIX's sockets.

#pragma once

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#endif

#include "runtime/platform/platform_io.h"

typedef union TlSystemAddress {
  struct sockaddr any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
} TlSystemAddress;
_Static_assert(sizeof(TlSystemAddress) <= sizeof((TlAddress){0}.system_form), "an address fits");

// Before any other call of the system's sockets. Returns false if there are none.
bool tl_rt_start_sockets(void);
