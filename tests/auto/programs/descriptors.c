// Descriptors whose meaning changes, or seems to, where no close is seen.

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static int say(int fd, const char* text) {
  return write(fd, text, strlen(text)) > 0;
}

// With M_PERTURB at 255, malloc gives zeros. So this stream seems to have descriptor 0.
static int print_to_memory(void) {
  static const char kBytes[20000];
  char* text;
  size_t bytes;
  mallopt(M_PERTURB, 255);
  FILE* stream = open_memstream(&text, &bytes);
  return fwrite(kBytes, sizeof kBytes, 1, stream) == 1 && fclose(stream) == 0;
}

static int serve_on_descriptor_0(void) {
  int pair[2];
  char request[64];
  return socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 && dup2(pair[0], 0) == 0 &&
         say(pair[1], "GET /half-closed HTTP/1.0\r\n\r\n") &&
         read(0, request, sizeof request) > 0 && print_to_memory() &&
         say(0, "HTTP/1.0 200 OK\r\n\r\nup to the end") && shutdown(0, SHUT_WR) == 0;
}

int main(void) {
  for (char name[] = "a"; name[0] <= 'e'; ++name[0]) {
    const int file = open(name, O_WRONLY | O_CREAT, 0600);
    if (!say(file, name)) return 1;
    syscall(SYS_close, file);
  }
  return !serve_on_descriptor_0();
}
