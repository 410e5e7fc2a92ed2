#include "bench/loopback_only.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>

namespace tickline::bench {
namespace {

bool write_setting(const char* path, const std::string& text) {
  return static_cast<bool>(std::ofstream(path) << text << std::flush);
}

std::string identity_map(unsigned id) {
  return std::to_string(id) + " " + std::to_string(id) + " 1";
}

bool unshare_network() {
  if (geteuid() == 0) return unshare(CLONE_NEWNET) == 0;
  const std::string user = identity_map(geteuid());
  const std::string group = identity_map(getegid());
  return unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 && write_setting("/proc/self/uid_map", user) &&
         write_setting("/proc/self/setgroups", "deny") &&
         write_setting("/proc/self/gid_map", group);
}

bool raise_loopback() {
  const int control = socket(AF_INET, SOCK_DGRAM, 0);
  if (control < 0) return false;
  ifreq request{.ifr_ifrn = {"lo"}};
  request.ifr_flags = IFF_UP;
  const bool raised = ioctl(control, SIOCSIFFLAGS, &request) == 0;
  close(control);
  return raised;
}

}  // namespace

bool is_loopback_only() {
  ifaddrs* interfaces = nullptr;
  if (getifaddrs(&interfaces) != 0) return false;
  bool found_other = false;
  for (const ifaddrs* each = interfaces; each != nullptr; each = each->ifa_next) {
    found_other |= (each->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP;
  }
  freeifaddrs(interfaces);
  return !found_other;
}

void enter_loopback_only_network() {
  if (!unshare_network() || !raise_loopback()) {
    throw std::system_error(errno, std::generic_category(),
                            "Tracy broadcasts, so it runs only in a network namespace of its own; "
                            "run as root or without TRACY, since making one failed");
  }
}

}  // namespace tickline::bench
