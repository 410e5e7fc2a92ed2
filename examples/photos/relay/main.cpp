// A simulated network on loopback. It opens a port for each link and prints them on its first line,
// as PORT:NETWORK:DEVICE. Then it logs what it added to each exchange, until its input ends:
//
//   network  path  trace id  bytes up  ns up  bytes down  ns down

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <list>
#include <system_error>

#include "../common/options.hpp"
#include "connection.hpp"

namespace photos {
namespace {

constexpr std::int64_t kSecondNs = 1'000'000'000;

int checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

sockaddr_in loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

// An accepted socket inherits the options.
int new_socket() {
  const int created = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
  const int on = 1;
  checked(setsockopt(created, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "TCP_NODELAY");
  checked(setsockopt(created, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on), "SO_TIMESTAMPNS");
  return created;
}

int open_port(const Link& link) {
  const int listener = new_socket();
  sockaddr_in address = loopback(0);
  socklen_t size_bytes = sizeof address;
  checked(bind(listener, reinterpret_cast<sockaddr*>(&address), size_bytes), "bind");
  checked(listen(listener, SOMAXCONN), "listen");
  checked(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size_bytes), "getsockname");
  std::printf("%d:%s:%s ", ntohs(address.sin_port), link.network.c_str(), link.device.c_str());
  return listener;
}

int connect_to(int port) {
  const int service = new_socket();
  const sockaddr_in address = loopback(port);
  checked(connect(service, reinterpret_cast<const sockaddr*>(&address), sizeof address),
          "cannot reach the service");
  return service;
}

void wait_for(std::vector<pollfd>& sockets, const std::list<Connection>& connections) {
  const std::int64_t now_ns = real_time_ns();
  std::int64_t until_ns = now_ns + kSecondNs;
  for (const Connection& connection : connections) {
    sockets.push_back(connection.client_interest());
    sockets.push_back(connection.service_interest());
    until_ns = std::min(until_ns, connection.next_due_ns());
  }
  const std::int64_t wait_ns = std::max<std::int64_t>(until_ns - now_ns, 0);
  const timespec timeout{wait_ns / kSecondNs, wait_ns % kSecondNs};
  if (ppoll(sockets.data(), sockets.size(), &timeout, nullptr) < 0 && errno != EINTR) {
    checked(-1, "ppoll");
  }
}

void relay(int argc, char** argv) {
  const Options options(argc, argv, {{"--links", ""}, {"--service-port", ""}, {"--seed", "1"}});
  const auto service_port = static_cast<int>(options.number("--service-port"));
  std::vector<Link> links =
      read_links(options.text("--links"), static_cast<std::uint64_t>(options.number("--seed")));
  std::vector<pollfd> standing;
  standing.reserve(links.size() + 1);
  for (const Link& link : links) standing.push_back({open_port(link), POLLIN, 0});
  standing.push_back({STDIN_FILENO, POLLIN, 0});
  std::puts("");
  std::fflush(stdout);
  prctl(PR_SET_TIMERSLACK, 1);

  std::list<Connection> connections;
  for (;;) {
    std::vector<pollfd> sockets = standing;
    wait_for(sockets, connections);
    const pollfd* polled = sockets.data() + standing.size();
    for (auto connection = connections.begin(); connection != connections.end(); polled += 2) {
      const bool is_open = connection->advance(polled[0].revents != 0, polled[1].revents != 0);
      connection = is_open ? std::next(connection) : connections.erase(connection);
    }
    for (std::size_t at = 0; at < links.size(); ++at) {
      if (sockets[at].revents == 0) continue;
      const int client = accept(sockets[at].fd, nullptr, nullptr);
      if (client >= 0) connections.emplace_back(links[at], client, connect_to(service_port));
    }
    char ignored = 0;
    if (sockets[links.size()].revents != 0 && read(STDIN_FILENO, &ignored, 1) <= 0) return;
  }
}

}  // namespace
}  // namespace photos

int main(int argc, char** argv) {
  return photos::run_main(argc, argv, photos::relay);
}
