#pragma once

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

#include "runtime/recording.hpp"

namespace tickline::test {

// Skips where the kernel forbids perf events. It asks the kernel itself, so that a fault of the
// recorder cannot pass for a refusal.
class PerfTest : public testing::Test {
 protected:
  void SetUp() override {
    perf_event_attr attributes{};
    attributes.size = sizeof attributes;
    attributes.type = PERF_TYPE_SOFTWARE;
    attributes.config = PERF_COUNT_SW_DUMMY;
    attributes.exclude_kernel = 1;
    const FileDescriptor event(
        static_cast<int>(syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0)));
    if (!event) GTEST_SKIP() << "perf_event_open is refused here: " << std::strerror(errno);
  }
};

}  // namespace tickline::test
