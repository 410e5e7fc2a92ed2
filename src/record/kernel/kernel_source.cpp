#include "record/kernel/kernel_source.hpp"

#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <fstream>

#include "model/error.hpp"
#include "record/attach/process_facts.hpp"
#include "record/kernel/refusal.hpp"
#include "record/packets.hpp"

namespace tickline::record {
namespace {

// Beyond this the events stay in the rings, which overflow.
constexpr std::size_t kMaxWaitingBytes = 128 << 20;
// The rings shrink by halves, down to this part, until they fit the limit on locked memory.
constexpr std::size_t kMaxShrink = 32;

std::vector<std::uint32_t> online_cores() {
  std::vector<std::uint32_t> cores;
  std::ifstream list("/sys/devices/system/cpu/online");  // Such as "0-3,8".
  for (std::uint32_t first = 0; list >> first; list.ignore()) {
    std::uint32_t last = first;
    if (list.peek() == '-') list.ignore() >> last;
    for (std::uint32_t core = first; core <= last; ++core) cores.push_back(core);
  }
  if (cores.empty()) {
    for (std::uint32_t core = 0; core < sysconf(_SC_NPROCESSORS_ONLN); ++core)
      cores.push_back(core);
  }
  return cores;
}

// Gives up what only privilege or a recent kernel allows.
FileDescriptor open_event(perf_event_attr attributes, std::uint32_t core, pid_t running_tid = 0) {
  while (true) {
    if (FileDescriptor event = open_inherited_event(attributes, core, running_tid)) return event;
    const int error = errno;
    if (error == ESRCH && running_tid != 0) return {};
    if (attributes.exclude_kernel == 0) {
      attributes.exclude_kernel = 1;
    } else if (error == EINVAL && attributes.build_id != 0) {
      attributes.build_id = 0;
    } else {
      throw PerfRefusal{PerfRefusal::Step::kOpen, error};
    }
  }
}

// The kernel would hold back the samples beyond its limit, and the rest would count for too little.
void check_sample_rate(std::int64_t rate_hz) {
  std::ifstream setting("/proc/sys/kernel/perf_event_max_sample_rate");
  if (std::int64_t limit_hz = 0; setting >> limit_hz && rate_hz > limit_hz) {
    throw Error("cannot take samples: kernel.perf_event_max_sample_rate is " +
                std::to_string(limit_hz) + "; raise it, or lower --sample-rate");
  }
}

}  // namespace

KernelSource::KernelSource(const KernelOptions& options, int wake_fd)
    : options_(options), wake_fd_(wake_fd) {
  if (!options.context_switches && !takes_samples()) return;
  if (takes_samples()) check_sample_rate(options.sample_rate_hz);
  for (std::size_t shrink = 1; !is_on() && !refusal_; shrink *= 2) {
    try {
      open_rings(shrink);
      if (options.running_pid != 0) follow_running_process();
      watch_rings();
    } catch (const PerfRefusal& refusal) {
      rings_.clear();
      if (refusal.step == PerfRefusal::Step::kMap && shrink < kMaxShrink) continue;
      refusal_ = explain(refusal, PerfPolicy::of_this_process());
    }
  }
  if (refusal_ && takes_samples()) throw Error("cannot take samples: " + *refusal_);
}

// An inherited event can only be mapped if it is bound to a core. Samples have rings of their own,
// so that a flood of them costs no switches.
void KernelSource::open_rings(std::size_t shrink) {
  const std::vector<std::uint32_t> cores = online_cores();
  const auto ring_bytes = [&](std::size_t all_cores, std::size_t most, std::size_t least) {
    const std::size_t share = std::bit_floor(all_cores / std::max<std::size_t>(cores.size(), 1));
    return std::max(
        {std::min(share, most) / shrink, least, static_cast<std::size_t>(getpagesize())});
  };
  for (const std::uint32_t core : cores) {
    add_ring(tracking_attributes(options_.context_switches, takes_samples()), core,
             ring_bytes(16 << 20, 256 << 10, 16 << 10));
    if (!takes_samples()) continue;
    add_ring(sampling_attributes(PERF_COUNT_SW_CPU_CLOCK, 1'000'000'000 / options_.sample_rate_hz),
             core, ring_bytes(128 << 20, 4 << 20, 128 << 10));
    add_fault_event(rings_.back());
  }
  if (cores.empty()) throw PerfRefusal{PerfRefusal::Step::kOpen, ENODEV};
}

void KernelSource::add_ring(perf_event_attr attributes, std::uint32_t core,
                            std::size_t size_bytes) {
  attributes.watermark = 1;
  attributes.wakeup_watermark = size_bytes / 4;
  rings_.push_back({PerfRing(open_event(attributes, core), size_bytes),
                    core,
                    longest_record_bytes(attributes),
                    {.period_ns = static_cast<Nanos>(attributes.sample_period)}});
  rings_.back().attributes = attributes;
}

void KernelSource::add_fault_event(Ring& ring) {
  ring.fault_event =
      open_event(sampling_attributes(PERF_COUNT_SW_PAGE_FAULTS, kFaultsPerSample), ring.core);
  if (ioctl(ring.fault_event.get(), PERF_EVENT_IOC_SET_OUTPUT, ring.buffer.descriptor()) != 0 ||
      ioctl(ring.fault_event.get(), PERF_EVENT_IOC_ID, &ring.weights.fault_event_id) != 0) {
    throw PerfRefusal{PerfRefusal::Step::kOpen, errno};
  }
}

// Each thread needs events of its own, which write to the rings. What the kernel would have told
// of the process until now comes from /proc. Its page faults are not sampled.
void KernelSource::follow_running_process() {
  const auto pid = static_cast<std::uint32_t>(options_.running_pid);
  const Nanos start_ns = monotonic_ns();
  waiting_.events.clear();
  for (const ThreadFacts& thread : threads_of(options_.running_pid)) {
    waiting_.events.push_back({.time_ns = start_ns,
                               .pid = pid,
                               .tid = static_cast<std::uint32_t>(thread.tid),
                               .what = NameEvent{thread.name, false}});
    for (Ring& ring : rings_) {
      FileDescriptor event = open_event(ring.attributes, ring.core, thread.tid);
      if (!event) break;  // It has just ended.
      if (ioctl(event.get(), PERF_EVENT_IOC_SET_OUTPUT, ring.buffer.descriptor()) != 0)
        throw PerfRefusal{PerfRefusal::Step::kOpen, errno};
      ring.running_events.push_back(std::move(event));
    }
  }
  if (!takes_samples()) return;
  for (Mapping& mapping : mappings_of(options_.running_pid)) {
    if (!mapping.is_code) continue;
    waiting_.events.push_back(
        {.time_ns = start_ns, .pid = pid, .tid = pid, .what = std::move(mapping.place)});
  }
}

void KernelSource::watch_rings() {
  FileDescriptor waker(epoll_create1(EPOLL_CLOEXEC));
  const auto watch = [&](int descriptor) {
    epoll_event interest{.events = EPOLLIN};
    if (!waker || epoll_ctl(waker.get(), EPOLL_CTL_ADD, descriptor, &interest) != 0)
      throw PerfRefusal{PerfRefusal::Step::kOpen, errno};
  };
  watch(wake_fd_);
  for (const Ring& ring : rings_) watch(ring.buffer.descriptor());
  waker_ = std::move(waker);
}

void KernelSource::relieve_rings() {
  const std::lock_guard lock(mutex_);
  if (waiting_bytes_ < kMaxWaitingBytes &&
      std::any_of(rings_.begin(), rings_.end(),
                  [](const Ring& ring) { return ring.buffer.is_filling(); })) {
    drain();
  }
}

KernelSource::Events KernelSource::take() {
  const std::lock_guard lock(mutex_);
  drain();
  waiting_bytes_ = 0;
  return {std::exchange(waiting_.events, {}), waiting_.until_ns};
}

void KernelSource::stop() {
  const std::lock_guard lock(mutex_);
  drain();
  is_stopped_ = true;
  for (Ring& ring : rings_) {
    ring.running_events.clear();
    ioctl(ring.buffer.descriptor(), PERF_EVENT_IOC_DISABLE, 0);
    if (ring.fault_event) ioctl(ring.fault_event.get(), PERF_EVENT_IOC_DISABLE, 0);
  }
}

// The clock is read first and later records are left. A record that is taken then has all its
// causes, such as its thread's leaving another core, in the rings already.
void KernelSource::drain() {
  if (is_stopped_) return;
  const Nanos until_ns = monotonic_ns();
  std::vector<KernelEvent>& events = waiting_.events;
  const std::ptrdiff_t first = std::ssize(events);
  for (Ring& ring : rings_) drain(ring, until_ns);
  std::stable_sort(
      events.begin() + first, events.end(),
      [](const KernelEvent& a, const KernelEvent& b) { return a.time_ns < b.time_ns; });
  waiting_.until_ns = until_ns;
}

void KernelSource::drain(Ring& ring, Nanos until_ns) {
  Nanos last_ns = waiting_.until_ns;
  const std::size_t room_bytes = ring.buffer.read([&](std::span<const std::uint64_t> record) {
    std::optional<KernelEvent> event = parse_record(record, ring.core, ring.weights);
    if (!event) return true;
    if (event->time_ns > until_ns) return false;
    last_ns = event->time_ns;
    // A sample's record has room for the largest stack, however little of it is used.
    const auto* sample = std::get_if<SampleEvent>(&event->what);
    waiting_bytes_ += sizeof(KernelEvent) +
                      8 * (sample != nullptr ? sample->registers.size() + sample->stack.size() +
                                                   sample->chain.size()
                                             : record.size());
    waiting_.events.push_back(std::move(*event));
    return true;
  });
  // The kernel tells of a loss only with the core's next record, which may be long in coming.
  if (room_bytes < ring.longest_record_bytes) {
    waiting_.events.push_back({.time_ns = last_ns,
                               .core = ring.core,
                               .what = LossEvent{monotonic_ns(), ring.weights.period_ns != 0}});
  }
}

}  // namespace tickline::record
