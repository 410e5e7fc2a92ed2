#include "record/kernel/refusal.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace tickline::record {

PerfPolicy PerfPolicy::of_this_process() {
  PerfPolicy policy{.has_seccomp_filter = prctl(PR_GET_SECCOMP) > 0};
  std::ifstream setting("/proc/sys/kernel/perf_event_paranoid");
  if (int level = 0; setting >> level) policy.paranoid_level = level;
  return policy;
}

std::string explain(const PerfRefusal& refusal, const PerfPolicy& policy) {
  const int error = refusal.error;
  const std::string reason = std::generic_category().message(error);
  if (refusal.step == PerfRefusal::Step::kMap) {
    if (error != EPERM) return fmt::format("the kernel's buffers cannot be mapped ({})", reason);
    return "the limit on locked memory is used up; raise `ulimit -l` or kernel.perf_event_mlock_kb";
  }
  const bool is_forbidden = error == EACCES || error == EPERM;
  // The setting answers EACCES, and the filters of container engines EPERM or ENOSYS.
  if (is_forbidden && policy.paranoid_level > 2 &&
      (error == EACCES || !policy.has_seccomp_filter)) {
    return fmt::format(
        "kernel.perf_event_paranoid is {}; run `sudo sysctl kernel.perf_event_paranoid=2`",
        *policy.paranoid_level);
  }
  if ((is_forbidden || error == ENOSYS) && policy.has_seccomp_filter) {
    return "a seccomp filter forbids perf_event_open; allow that call, or start the container with "
           "`--cap-add PERFMON`";
  }
  if (is_forbidden) return "a security policy forbids perf_event_open; grant CAP_PERFMON";
  if (error == ENOSYS) return "this kernel has no perf events; use one with CONFIG_PERF_EVENTS";
  if (error == EMFILE) return "each core needs a file descriptor; raise `ulimit -n`";
  return fmt::format("perf_event_open failed ({}); it needs Linux 4.17 or later", reason);
}

}  // namespace tickline::record
