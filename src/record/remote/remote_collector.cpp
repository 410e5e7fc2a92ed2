#include "record/remote/remote_collector.hpp"

#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace tickline::record {
namespace {

enum : std::uint64_t { kWakeId, kListenerId, kFirstClientId };

constexpr std::size_t kReadBytes = 64 << 10;
constexpr std::size_t kPushedBytes = 256 << 10;
constexpr int kReadsPerPoll = 16;
// Beyond this backlog only the quiet programs are read. The others slow down, and drop and count
// their own events, while this machine's processes keep the rest of the queue.
constexpr std::size_t kCrowdedBytes = 16 << 20;
constexpr std::size_t kQuietBytesPerSecond = 16 << 10;
constexpr std::size_t kMaxStrangers = 1024;
constexpr std::size_t kSpareDescriptors = 128;
constexpr Nanos kCheckPeriodNs = 1'000'000'000;
// A program that comes back sooner goes on as the same process.
constexpr Nanos kReconnectionNs = 120'000'000'000;
// So many are remembered after they have gone, in case they send their last packets again.
constexpr std::size_t kMaxGoneRuns = 4096;
constexpr std::size_t kMaxNotices = 20;

std::size_t max_clients() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::max<std::size_t>(limit.rlim_cur, 2 * kSpareDescriptors) - kSpareDescriptors;
}

std::string group_rules_packet(const GroupRules& rules, bool has_new_rule) {
  const std::string text = rules.current_setting();
  return PacketBuilder(kTlPacketGroupRules)
      .text(text)
      .number(has_new_rule ? text.find_last_of("+-=") : text.size())
      .finish();
}

}  // namespace

RemoteCollector::RemoteCollector(TcpListener& listener, PacketQueue& queue, GroupRules& rules,
                                 int wake_fd,
                                 std::function<void(const std::string& line)> on_notice)
    : listener_(listener),
      queue_(queue),
      rules_(rules),
      on_notice_(std::move(on_notice)),
      epoll_(epoll_create1(EPOLL_CLOEXEC)),
      buffer_(kReadBytes),
      next_client_(kFirstClientId),
      max_clients_(max_clients()) {
  if (!epoll_) throw_system_error("cannot wait for connections");
  watch(wake_fd, kWakeId, true);
  watch(listener_.descriptor(), kListenerId, true);
  output_.on_group = [this](const std::string& name, const std::string& identifier) {
    rules_.note_group(name, identifier);
  };
}

void RemoteCollector::watch(int fd, ClientId id, bool is_watched) const {
  epoll_event event{EPOLLIN, {.u64 = id}};
  epoll_ctl(epoll_.get(), is_watched ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, fd, &event);
}

bool RemoteCollector::is_crowded() const {
  return queue_.backlog_bytes() >= kCrowdedBytes || !queue_.has_room();
}

void RemoteCollector::poll() {
  const Nanos now_ns = monotonic_ns();
  if (now_ns >= next_check_ns_) check_progress(now_ns);
  if (!held_back_.empty() && !is_crowded()) {
    for (const ClientId id : std::exchange(held_back_, {}))
      watch(clients_.at(id).client.descriptor(), id, true);
  }
  serve_ready();
  queue_.push(output_.batch);
}

bool RemoteCollector::serve_ready() {
  // Those that stay ready go to the back of epoll's list, so all take turns.
  std::array<epoll_event, kReadsPerPoll> events{};
  const int count = epoll_wait(epoll_.get(), events.data(), events.size(), 0);
  bool has_served = false;
  for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
    const ClientId id = event.data.u64;
    has_served = has_served || id != kWakeId;
    if (id == kListenerId) accept_clients();
    if (clients_.contains(id)) read_from(id);
    if (output_.batch.size_bytes() >= kPushedBytes) queue_.push(output_.batch);
  }
  return has_served;
}

void RemoteCollector::accept_clients() {
  for (int count = 0; count < kReadsPerPoll; ++count) {
    const bool is_full = clients_.size() >= max_clients_;
    std::optional<TcpListener::Accepted> accepted =
        is_full && strangers_.empty() ? std::nullopt : listener_.accept();
    if (!accepted) {
      // Else it would be ready again at once. The rest wait in the system's queue.
      is_accepting_ = !is_full && errno != EMFILE && errno != ENFILE && errno != ENOMEM;
      if (!is_accepting_) watch(listener_.descriptor(), kListenerId, false);
      return;
    }
    if (is_full || strangers_.size() >= kMaxStrangers)
      drop(*strangers_.begin(), "it sent no hello");
    const ClientId id = next_client_++;
    watch(accepted->socket.get(), id, true);
    clients_.emplace(id, Connection{Client(std::move(*accepted), output_), std::nullopt});
    strangers_.insert(id);
  }
}

void RemoteCollector::read_from(ClientId id) {
  Client& client = clients_.at(id).client;
  const bool must_be_quiet = is_crowded();
  if (must_be_quiet && client.recent_bytes() >= kQuietBytesPerSecond) {
    held_back_.insert(id);
    return watch(client.descriptor(), id, false);
  }
  try {
    const std::optional<std::size_t> bytes =
        client.read(std::span(buffer_).first(must_be_quiet ? kQuietBytesPerSecond : kReadBytes),
                    [&](const StreamHello& hello) -> RunReader& { return admit(id, hello); });
    counts_.event_bytes += bytes.value_or(0);
    if (bytes) return;
    // A connection that says nothing at all only asks if the port is open.
    if (client.run() == nullptr && client.has_spoken()) return drop(id, "it left before its hello");
    if (const auto run = clients_.at(id).run) runs_.at(*run).reader.note_hang_up();
    hang_up(id);
  } catch (const StreamError& error) {
    drop(id, error.what());
  }
}

RunReader& RemoteCollector::admit(ClientId id, const StreamHello& hello) {
  if (!listener_.admits(hello.token))
    throw StreamError(hello.token.empty() ? "it has no TICKLINE_TOKEN"
                                          : "its TICKLINE_TOKEN is wrong");
  const auto [entry, is_new] = runs_.try_emplace(hello.run, Run{RunReader(output_), hello.name()});
  Run& run = entry->second;
  counts_.processes += is_new ? 1 : 0;
  // Its last connection is dead, though that may not show here yet.
  if (run.client) hang_up(*run.client);
  run.client = id;
  run.reader.begin_part(hello);
  strangers_.erase(id);
  Connection& connection = clients_.at(id);
  connection.run = hello.run;
  connection.client.send(group_rules_packet(rules_, false));
  return run.reader;
}

void RemoteCollector::tell_group_rules() {
  const std::string packet = group_rules_packet(rules_, true);
  for (auto& [id, connection] : clients_) {
    if (connection.run) connection.client.send(packet);
  }
}

void RemoteCollector::check_progress(Nanos now_ns) {
  next_check_ns_ = now_ns + kCheckPeriodNs;
  for (auto next = clients_.begin(); next != clients_.end();) {
    auto& [id, connection] = *next++;
    const bool was_held_back = held_back_.erase(id) != 0;
    if (was_held_back) watch(connection.client.descriptor(), id, true);
    try {
      connection.client.check_progress(now_ns, !was_held_back);
    } catch (const StreamError& error) {
      drop(id, error.what());
    }
  }
  if (!std::exchange(is_accepting_, true)) watch(listener_.descriptor(), kListenerId, true);
  forget_old_runs(now_ns);
}

void RemoteCollector::forget_old_runs(Nanos now_ns) {
  std::vector<std::pair<Nanos, std::uint64_t>> gone;
  for (auto& [number, run] : runs_) {
    if (run.client) continue;
    if (now_ns - run.left_ns > kReconnectionNs) give_up_on(run);
    gone.emplace_back(run.left_ns, number);
  }
  if (gone.size() <= kMaxGoneRuns) return;
  std::ranges::nth_element(gone, gone.end() - kMaxGoneRuns);
  gone.resize(gone.size() - kMaxGoneRuns);
  for (const auto& [left_ns, number] : gone) {
    give_up_on(runs_.at(number));
    runs_.erase(number);
  }
}

void RemoteCollector::give_up_on(Run& run) {
  if (!run.reader.has_stream()) return;
  run.reader.cut();
  output_.batch.add_warning(
      "connection_lost",
      fmt::format(
          "{} went away without saying that it had ended, so its last events may be missing",
          run.name));
}

void RemoteCollector::drop(ClientId id, const std::string& cause) {
  Connection& connection = clients_.at(id);
  connection.client.send(PacketBuilder(kTlPacketRefusal).text(cause).finish());
  const std::string& peer = connection.client.peer();
  if (notices_++ < kMaxNotices)
    on_notice_(fmt::format("dropped the client at {}: {}", peer, cause));
  Run* const run = connection.run ? &runs_.at(*connection.run) : nullptr;
  output_.batch.add_warning("client_dropped",
                            fmt::format("{} at {} was dropped: {}",
                                        run != nullptr ? run->name : "a client", peer, cause));
  if (run != nullptr) {
    run->reader.note_hang_up();
    run->reader.cut();
  }
  hang_up(id);
}

void RemoteCollector::hang_up(ClientId id) {
  const Connection& connection = clients_.at(id);
  if (connection.run) {
    Run& run = runs_.at(*connection.run);
    run.client.reset();
    run.left_ns = monotonic_ns();
  }
  watch(connection.client.descriptor(), id, false);
  strangers_.erase(id);
  held_back_.erase(id);
  clients_.erase(id);
}

void RemoteCollector::stop() {
  // A bound, in case programs go on sending.
  for (int round = 0; round < 256 && serve_ready(); ++round) {
  }
  listener_.close();
  while (!strangers_.empty()) drop(*strangers_.begin(), "it sent no hello");
  for (auto& [number, run] : runs_) {
    if (run.client && run.reader.has_stream()) {
      output_.batch.add_warning("left_running", "recording stopped while a process was running");
      run.reader.cut();
    }
    give_up_on(run);
  }
  while (!clients_.empty()) hang_up(clients_.begin()->first);
  queue_.push(output_.batch);
}

CollectorCounts RemoteCollector::counts() const {
  CollectorCounts counts = counts_;
  counts.dropped_events = output_.dropped_events;
  return counts;
}

}  // namespace tickline::record
