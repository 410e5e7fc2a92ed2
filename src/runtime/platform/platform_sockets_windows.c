// It waits with select(): before Windows 10 2004, WSAPoll never told of a failed connect.

#include <string.h>

#include "runtime/platform/platform_sockets.h"
#include "runtime/platform/platform_windows.h"

static SOCKET socket_of(const TlDescriptor* descriptor) {
  return (SOCKET)descriptor->number;
}

// At the first use, which is not in a DLL's constructor. Winsock counts its users, so the program's
// WSACleanup does not end this one.
bool tl_rt_start_sockets(void) {
  static bool has_started;
  if (__atomic_load_n(&has_started, __ATOMIC_ACQUIRE)) return true;
  WSADATA data;
  if (WSAStartup(MAKEWORD(2, 2), &data) != 0) return false;
  __atomic_store_n(&has_started, true, __ATOMIC_RELEASE);
  return true;
}

bool tl_rt_begin_connecting(TlDescriptor* opened, const TlAddress* address) {
  TlSystemAddress target;
  memcpy(&target, address->system_form, sizeof target);
  const SOCKET handle = WSASocketW(target.any.sa_family, SOCK_STREAM, IPPROTO_TCP, NULL, 0,
                                   WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
  if (handle == INVALID_SOCKET) return false;
  *opened = (TlDescriptor){(intptr_t)handle, 0, kTlSocketDescriptor};
  u_long on = 1;
  if (ioctlsocket(handle, (long)FIONBIO, &on) != 0) return false;
  setsockopt(handle, IPPROTO_TCP, TCP_NODELAY, (const char*)&on, sizeof on);
  return connect(handle, &target.any, (int)address->size_bytes) == 0 ||
         WSAGetLastError() == WSAEWOULDBLOCK;
}

TlIoResult tl_rt_finish_connecting(const TlDescriptor* socket) {
  fd_set connected = {1, {socket_of(socket)}};
  fd_set failed = connected;
  struct timeval no_time = {0, 0};
  const int count = select(0, NULL, &connected, &failed, &no_time);
  if (count == 0) return kTlIoBusy;
  return count > 0 && failed.fd_count == 0 ? kTlIoDone : kTlIoFailed;
}

static TlIoResult result_of(int moved_bytes, size_t* count) {
  *count = moved_bytes > 0 ? (size_t)moved_bytes : 0;
  if (moved_bytes > 0) return kTlIoDone;
  return moved_bytes < 0 && WSAGetLastError() == WSAEWOULDBLOCK ? kTlIoBusy : kTlIoFailed;
}

TlIoResult tl_rt_send(const TlDescriptor* socket, const uint8_t* bytes, size_t* count) {
  return result_of(send(socket_of(socket), (const char*)bytes, (int)*count, 0), count);
}

TlIoResult tl_rt_receive(const TlDescriptor* socket, uint8_t* bytes, size_t* count) {
  return result_of(recv(socket_of(socket), (char*)bytes, (int)*count, 0), count);
}

void tl_rt_wait_for_socket(TlSocketWait wait, int timeout_ms) {
  fd_set readable = {1, {socket_of(&wait.socket)}};
  fd_set writable = readable;
  fd_set failed = readable;
  struct timeval timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
  // Another thread may have closed it since.
  if (wait.socket.number == 0 ||
      select(0, &readable, wait.wants_to_write ? &writable : NULL, &failed, &timeout) < 0) {
    Sleep((DWORD)timeout_ms);
  }
}
