#pragma once

#include <map>
#include <set>

#include "record/local/collector.hpp"
#include "record/remote/client.hpp"

namespace tickline::record {

// Takes the programs that connect over TCP into a queue. It runs on the thread of the Collector.
class RemoteCollector {
 public:
  // A notice is a line that cannot wait. descriptor() is also readable when `wake_fd` is.
  RemoteCollector(TcpListener& listener, PacketQueue& queue, GroupRules& rules, int wake_fd,
                  std::function<void(const std::string& line)> on_notice);
  RemoteCollector(const RemoteCollector&) = delete;
  RemoteCollector& operator=(const RemoteCollector&) = delete;

  int descriptor() const { return epoll_.get(); }
  // Never waits.
  void poll();
  // Reads what has arrived, and hangs up on all.
  void stop();
  // The latest rule is new to the programs.
  void tell_group_rules();

  std::size_t live_processes() const { return clients_.size() - strangers_.size(); }
  CollectorCounts counts() const;

 private:
  using ClientId = std::uint64_t;

  struct Run {
    RunReader reader;
    std::string name;
    std::optional<ClientId> client;
    Nanos left_ns = 0;  // When it last lost its connection.
  };

  struct Connection {
    Client client;
    std::optional<std::uint64_t> run;
  };

  // Returns whether there was anything to do.
  bool serve_ready();
  void accept_clients();
  void read_from(ClientId id);
  RunReader& admit(ClientId id, const StreamHello& hello);
  void watch(int fd, ClientId id, bool is_watched) const;
  bool is_crowded() const;
  void check_progress(Nanos now_ns);
  void forget_old_runs(Nanos now_ns);
  void drop(ClientId id, const std::string& cause);
  void hang_up(ClientId id);
  void give_up_on(Run& run);

  TcpListener& listener_;
  PacketQueue& queue_;
  GroupRules& rules_;
  std::function<void(const std::string& line)> on_notice_;
  FileDescriptor epoll_;
  RunOutput output_;
  std::map<std::uint64_t, Run> runs_;
  std::map<ClientId, Connection> clients_;
  std::set<ClientId> strangers_;  // Those that have sent no hello, the oldest first.
  std::set<ClientId> held_back_;  // Those that are not read while the queue is crowded.
  std::vector<char> buffer_;
  ClientId next_client_;
  std::size_t max_clients_;
  bool is_accepting_ = true;
  Nanos next_check_ns_ = 0;
  std::size_t notices_ = 0;
  CollectorCounts counts_;
};

}  // namespace tickline::record
