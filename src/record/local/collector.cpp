#include "record/local/collector.hpp"

#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "model/error.hpp"

namespace tickline::record {
namespace {

using namespace std::chrono_literals;

// The longest pause times the fastest thread must fit in the prefaulted headroom.
constexpr std::chrono::microseconds kShortestPause = 1ms;
constexpr std::chrono::microseconds kLongestPause = 8ms;
constexpr std::chrono::microseconds kLongestPauseForSmallBuffers = 4ms;
constexpr std::chrono::microseconds kPauseWithoutProcesses = 50ms;
// Each poll wakes two threads, so it pays to hurry only when much has piled up.
constexpr std::uint64_t kBusyBytesPerPoll = 1 << 20;

// The tightest of a few tries, since any one may be interrupted.
ClockPacket read_clocks() {
#ifdef TL_IMPL_HAS_COUNTER
  ClockPacket best{};
  std::uint64_t best_ticks = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const std::uint64_t before = tl_impl_read_counter();
    const Nanos time_ns = monotonic_ns();
    const std::uint64_t took_ticks = tl_impl_read_counter() - before;
    if (took_ticks <= best_ticks) best = {before + took_ticks / 2, time_ns};
    best_ticks = std::min(best_ticks, took_ticks);
  }
  return best;
#else
  return {0, monotonic_ns()};
#endif
}

bool is_gone(pid_t pid) {
  return kill(pid, 0) != 0 && errno == ESRCH;
}

}  // namespace

Collector::Collector(PacketQueue& queue, std::uint64_t buffer_bytes,
                     std::vector<GroupRule> group_rules)
    : queue_(queue), buffer_bytes_(buffer_bytes), group_rules_(std::move(group_rules)) {
  batch_.add(0, read_clocks());
}

Collector::~Collector() {
  for (const Attached& process : processes_) process.reader->leave();
}

std::string Collector::environment_setting(bool lossless) const {
  if (!listener_) return "";
  return listener_->environment_setting(buffer_bytes_, lossless) +
         ",groups=" + group_rules_.setting();
}

void Collector::poll(int wake_fd) {
  if (wait(wake_fd, processes_.empty() ? kPauseWithoutProcesses : pause_) && listener_) {
    for (Greeting& greeting : listener_->take_greetings()) attach(std::move(greeting));
  }
  const std::uint64_t bytes_before = counts_.event_bytes;
  drain();
  const bool is_busy =
      counts_.event_bytes - bytes_before >= std::min(kBusyBytesPerPoll, buffer_bytes_ / 16) ||
      !queue_.has_room();
  const auto longest =
      buffer_bytes_ < kTlDefaultBufferBytes ? kLongestPauseForSmallBuffers : kLongestPause;
  pause_ = is_busy ? kShortestPause : std::clamp(pause_ + pause_ / 8, kShortestPause, longest);
  // One step for one process, so that many new ones do not keep the others from being drained.
  if (std::any_of(processes_.begin(), processes_.end(),
                  [](const Attached& process) { return process.reader->prefault(); })) {
    pause_ = 0ms;
  }
}

bool Collector::wait(int wake_fd, std::chrono::microseconds timeout) {
  descriptors_.clear();
  for (const Attached& process : processes_)
    descriptors_.push_back({process.lifeline.get(), POLLIN, 0});
  descriptors_.push_back({wake_fd, POLLIN, 0});
  const std::ptrdiff_t listener_at = std::ssize(descriptors_);
  if (listener_) listener_->list_descriptors(descriptors_);
  const timespec duration{0, std::chrono::nanoseconds(timeout).count()};
  ppoll(descriptors_.data(), descriptors_.size(), &duration, nullptr);

  for (std::size_t index = 0; index < processes_.size(); ++index) {
    Attached& process = processes_[index];
    process.has_ended = process.lifeline ? descriptors_[index].revents != 0 : is_gone(process.pid);
  }
  return std::any_of(descriptors_.begin() + listener_at, descriptors_.end(),
                     [](const pollfd& descriptor) { return descriptor.revents != 0; });
}

void Collector::attach(Greeting greeting) {
  pause_ = 0ms;  // It has little warm memory yet, so look again soon.
  const auto stream = static_cast<std::uint32_t>(++counts_.processes);
  for (Attached& earlier : processes_) {
    const bool called_exec = earlier.pid == greeting.pid && earlier.image != greeting.hello.image;
    earlier.has_ended = earlier.has_ended || called_exec;
  }
  try {
    auto reader = std::make_unique<SegmentReader>(stream, greeting, group_rules_);
    const bool was_running = static_cast<bool>(greeting.connection);
    FileDescriptor lifeline =
        was_running ? std::move(greeting.connection)
                    : FileDescriptor(static_cast<int>(syscall(SYS_pidfd_open, greeting.pid, 0)));
    const bool has_ended = !lifeline && is_gone(greeting.pid);
    processes_.push_back({stream, greeting.pid, greeting.hello.image, std::move(lifeline),
                          std::move(reader), has_ended, was_running});
  } catch (const Error& error) {
    batch_.add_warning("process_not_recorded",
                       fmt::format("a process was not recorded: {}", error.what()));
    return;
  }
  const auto clock = static_cast<TlClockKind>(greeting.hello.clock);
  const std::string service(greeting.hello.service,
                            strnlen(greeting.hello.service, kTlMaxServiceBytes));
  batch_.add_text(stream,
                  StartPacket{greeting.pid, greeting.hello.main_tid, clock, monotonic_ns(),
                              service.size(), std::nullopt, processes_.back().outlives_recording},
                  service + greeting.command_line);
}

void Collector::drain() {
  const bool has_room = queue_.has_room();
  bool has_news = false;
  for (const Attached& process : processes_) {
    if (!has_room && !process.has_ended) continue;
    has_news = process.reader->scan(process.has_ended) || has_news;
  }
  if (!has_news) return queue_.push(batch_);
  const ClockPacket now = read_clocks();
  batch_.add(0, now);

  // They take turns at going first, since a full queue stops the rest.
  ++turn_;
  for (std::size_t step = 0; step < processes_.size(); ++step) {
    const Attached& process = processes_[(turn_ + step) % processes_.size()];
    if (!has_room && !process.has_ended) continue;
    counts_.event_bytes += process.reader->copy(batch_, queue_, process.has_ended);
    if (!process.has_ended) continue;
    process.reader->finish(batch_, now.monotonic_ns, process.is_detached);
    counts_.dropped_events += process.reader->dropped_events();
  }
  std::erase_if(processes_, [](const Attached& process) { return process.has_ended; });
  queue_.push(batch_);
}

void Collector::stop() {
  // A bound, in case processes go on starting.
  for (int round = 0; round < 64 && wait(-1, 0ms) && listener_; ++round) {
    for (Greeting& greeting : listener_->take_greetings()) attach(std::move(greeting));
    drain();
  }
  listener_.reset();
  for (Attached& process : processes_) {
    if (!process.has_ended && !process.outlives_recording)
      batch_.add_warning("left_running", "recording stopped while a process was running");
    process.reader->leave();
    process.is_detached = process.outlives_recording && !process.has_ended;
    process.has_ended = true;
  }
  drain();
  for (const std::string& line : group_rules_.complaints())
    batch_.add_warning("no_such_group", line);
  queue_.push(batch_);
}

void Collector::switch_groups(const GroupRule& rule) {
  group_rules_.add(rule);
  for (const Attached& process : processes_) process.reader->switch_groups(rule);
}

std::vector<pid_t> Collector::processes_that_want_stats() const {
  std::vector<pid_t> pids;
  for (const Attached& process : processes_) {
    if (process.reader->wants_stat_table()) pids.push_back(process.pid);
  }
  return pids;
}

void Collector::publish_stats(pid_t pid, std::span<const tl_stat_row> rows) {
  for (const Attached& process : processes_) {
    if (process.pid == pid) process.reader->publish(rows);
  }
}

CollectorCounts Collector::counts() const {
  CollectorCounts counts = counts_;
  for (const Attached& process : processes_)
    counts.dropped_events += process.reader->dropped_events();
  return counts;
}

}  // namespace tickline::record
