#include "server/client.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <stdexcept>

#include "support/paths.hpp"

namespace tickline::test {
namespace {

std::vector<std::string> view_command(const std::string& file, std::vector<std::string> options) {
  options.insert(options.begin(), {binary_path("bin/tickline"), "view", file, "--no-open"});
  return options;
}

Response response_to(int port, const std::string& request) {
  const Connection connection(port);
  connection.send(request);
  const std::string bytes = connection.receive_all();
  const std::size_t end = bytes.find("\r\n\r\n");
  if (end == std::string::npos) throw std::runtime_error("no response to " + request);
  return {std::stoi(bytes.substr(bytes.find(' '))), bytes.substr(0, end + 2),
          bytes.substr(end + 4)};
}

}  // namespace

Connection::Connection(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    socket_ = {};
  }
}

void Connection::send(std::string_view bytes) const {
  ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

bool Connection::has_answer() const {
  char first = 0;
  return recv(socket_.get(), &first, 1, MSG_PEEK | MSG_DONTWAIT) > 0;
}

std::string Connection::receive_all() const {
  std::string bytes;
  std::array<char, 4096> part{};
  for (ssize_t size = 0; (size = recv(socket_.get(), part.data(), part.size(), 0)) > 0;) {
    bytes.append(part.data(), size);
  }
  return bytes;
}

std::string get_request(const std::string& target, const std::vector<std::string>& headers) {
  std::string request = "GET " + target + " HTTP/1.1\r\nConnection: close\r\n";
  if (headers.empty() || !headers[0].starts_with("Host:")) request += "Host: localhost\r\n";
  for (const std::string& header : headers) request.append(header).append("\r\n");
  return request + "\r\n";
}

Response get(int port, const std::string& target, const std::vector<std::string>& headers) {
  return response_to(port, get_request(target, headers));
}

Response post(int port, const std::string& target, const std::vector<std::string>& headers) {
  return response_to(port, get_request(target, headers).replace(0, 3, "POST"));
}

int port_in(const std::string& text) {
  return std::stoi(text.substr(text.find(':', text.find("://") + 1) + 1));
}

View::View(const std::string& file, std::vector<std::string> options, const RunOptions& run_options)
    : process(view_command(file, std::move(options)), run_options),
      first_line(process.wait_for_output("\n")),
      port(port_in(first_line)) {}

}  // namespace tickline::test
