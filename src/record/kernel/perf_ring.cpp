#include "record/kernel/perf_ring.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <ctime>

namespace tickline::record {

FileDescriptor open_inherited_event(perf_event_attr attributes, std::uint32_t core,
                                    pid_t running_tid) {
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.disabled = attributes.enable_on_exec = running_tid == 0 ? 1 : 0;
  attributes.inherit = 1;
  attributes.exclude_hv = 1;
  attributes.use_clockid = 1;
  attributes.clockid = CLOCK_MONOTONIC;
  return FileDescriptor(static_cast<int>(
      syscall(SYS_perf_event_open, &attributes, running_tid, core, -1, PERF_FLAG_FD_CLOEXEC)));
}

PerfRing::PerfRing(FileDescriptor event, std::size_t size_bytes) : event_(std::move(event)) {
  const auto page_bytes = static_cast<std::size_t>(getpagesize());
  void* memory =
      mmap(nullptr, page_bytes + size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, event_.get(), 0);
  if (memory == MAP_FAILED) throw PerfRefusal{PerfRefusal::Step::kMap, errno};
  page_ = {static_cast<perf_event_mmap_page*>(memory), Unmap{page_bytes + size_bytes}};
  words_ = {static_cast<const std::uint64_t*>(memory) + page_bytes / 8, size_bytes / 8};
}

void PerfRing::Unmap::operator()(perf_event_mmap_page* page) const {
  munmap(page, size_bytes);
}

std::uint64_t PerfRing::head() const {
  return __atomic_load_n(&page_->data_head, __ATOMIC_ACQUIRE);
}

bool PerfRing::is_filling() const {
  return head() - tail_ >= words_.size_bytes() / 8;
}

std::size_t PerfRing::read(const Visitor& visit) {
  const std::uint64_t start = tail_;
  const std::uint64_t end = head();
  if (start == end) return words_.size_bytes();
  while (tail_ < end) {
    const std::span<const std::uint64_t> rest = words_.subspan(tail_ / 8 % words_.size());
    const std::size_t count = std::max(std::bit_cast<perf_event_header>(rest[0]).size / 8, 1);
    if (count > rest.size()) {
      wrapped_.assign(rest.begin(), rest.end());
      wrapped_.insert(wrapped_.end(), words_.data(), words_.data() + (count - rest.size()));
    }
    if (!visit(count > rest.size() ? std::span<const std::uint64_t>(wrapped_) : rest.first(count)))
      break;
    tail_ += count * 8;
  }
  __atomic_store_n(&page_->data_tail, tail_, __ATOMIC_SEQ_CST);
  return words_.size_bytes() - std::min<std::size_t>(head() - start, words_.size_bytes());
}

}  // namespace tickline::record
