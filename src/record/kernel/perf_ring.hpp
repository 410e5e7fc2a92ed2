#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "model/file.hpp"

namespace tickline::record {

// The kernel said no.
struct PerfRefusal {
  enum class Step : std::uint8_t { kOpen, kMap };
  Step step;
  int error;
};

// An event that is off for the calling thread, and comes on in its future descendants when they
// call exec; or one that is on for a running thread and its future descendants. On failure it is
// empty, and errno says why.
FileDescriptor open_inherited_event(perf_event_attr attributes, std::uint32_t core,
                                    pid_t running_tid = 0);

// The buffer into which the kernel writes one core's records.
class PerfRing {
 public:
  // A record, with its header as the first word. Returns false to leave it for the next time.
  using Visitor = std::function<bool(std::span<const std::uint64_t> record)>;

  // The size is a power of two, and at least a page. Throws PerfRefusal.
  PerfRing(FileDescriptor event, std::size_t size_bytes);

  int descriptor() const { return event_.get(); }
  bool is_filling() const;
  // Returns the least room that the kernel can have had since the previous call, in bytes.
  std::size_t read(const Visitor& visit);

 private:
  struct Unmap {
    std::size_t size_bytes;
    void operator()(perf_event_mmap_page* page) const;
  };

  std::uint64_t head() const;

  FileDescriptor event_;
  std::unique_ptr<perf_event_mmap_page, Unmap> page_;
  std::span<const std::uint64_t> words_;
  std::uint64_t tail_ = 0;
  std::vector<std::uint64_t> wrapped_;
};

}  // namespace tickline::record
