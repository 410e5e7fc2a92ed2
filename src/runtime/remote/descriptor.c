#include "runtime/remote/descriptor.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool tl_rt_keep_descriptor(TlDescriptor* descriptor, int fd) {
  if (fd >= 0 && fd <= STDERR_FILENO) {
    // The program would print into it.
    const int low_fd = fd;
    fd = fcntl(low_fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(low_fd);
  }
  struct stat status;
  if (fd < 0 || fstat(fd, &status) != 0) return false;
  *descriptor = (TlDescriptor){fd, status.st_dev, status.st_ino};
  return true;
}

bool tl_rt_descriptor_is_ours(const TlDescriptor* descriptor) {
  struct stat status;
  return descriptor->fd != 0 && fstat(descriptor->fd, &status) == 0 &&
         status.st_dev == descriptor->device && status.st_ino == descriptor->inode;
}

void tl_rt_close_descriptor(TlDescriptor* descriptor) {
  const bool is_ours = tl_rt_descriptor_is_ours(descriptor);
  const int fd = descriptor->fd;
  descriptor->fd = 0;
  if (is_ours) close(fd);
}
