#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/file.hpp"
#include "support/child_process.hpp"

namespace tickline::test {

struct Response {
  int status = 0;
  std::string head;
  std::string body;
};

// A TCP connection to a port of 127.0.0.1, on which a test writes HTTP itself.
class Connection {
 public:
  explicit Connection(int port);

  bool is_open() const { return static_cast<bool>(socket_); }
  void send(std::string_view bytes) const;
  bool has_answer() const;
  // Reads until the server hangs up.
  std::string receive_all() const;

 private:
  FileDescriptor socket_;
};

// Each header is "Name: value". Host is added unless it comes first.
std::string get_request(const std::string& target, const std::vector<std::string>& headers = {});
Response get(int port, const std::string& target, const std::vector<std::string>& headers = {});
Response post(int port, const std::string& target, const std::vector<std::string>& headers = {});

// Of the first URL in the text.
int port_in(const std::string& text);

// A running `tickline view FILE --no-open`.
class View {
 public:
  explicit View(const std::string& file, std::vector<std::string> options = {},
                const RunOptions& run_options = {});

  Response get(const std::string& target, const std::vector<std::string>& headers = {}) const {
    return test::get(port, target, headers);
  }

  ChildProcess process;
  std::string first_line;
  int port;
};

}  // namespace tickline::test
