#pragma once

#include <gmock/gmock.h>
#include <sys/socket.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "remote/device.hpp"
#include "remote/relay.hpp"
#include "support/child_process.hpp"

namespace tickline::test {

using nlohmann::json;

// Null while the capture cannot be read.
inline json rows_of(const std::string& capture, const std::string& query) {
  const RunResult result = run_tickline({"sql", capture, query, "--json"});
  return result.status == 0 ? json::parse(result.out) : json();
}

inline json info_of(const std::string& capture) {
  return json::parse(run_tickline({"info", capture, "--json"}).out);
}

// A `tickline record --listen`, and questions to its capture.
class Listen : public testing::Test {
 protected:
  void listen(const Words& options = {}, const std::string& address = "127.0.0.1:0",
              const Words& environment = {}) {
    Words command{
        binary_path("bin/tickline"), "record", "--force", "-o", capture_, "--listen", address};
    command.insert(command.end(), options.begin(), options.end());
    recorder_.emplace(command, RunOptions{.environment = environment});
    address_ = recorder_->wait_for_output("\n");
    address_.resize(address_.find('\n'));
  }

  void signal_recorder(int number) const { kill(recorder_.value().pid(), number); }

  RunResult stop() {
    signal_recorder(SIGINT);
    RunResult result = recorder_.value().wait();
    EXPECT_EQ(result.status, 0) << result.err;
    return result;
  }

  static RunOptions to(const std::string& address, Words environment = {}) {
    environment.push_back("TICKLINE_CONNECT=" + address);
    return {.environment = environment};
  }

  // The first column, as text.
  Words column(const std::string& query) const {
    Words values;
    for (const json& row : rows_of(capture_, query))
      values.push_back(row.front().is_string() ? row.front().get<std::string>()
                                               : row.front().dump());
    return values;
  }

  std::int64_t number(const std::string& query) const {
    const Words values = column(query);
    return values.empty() || values[0] == "null" ? -1 : std::stoll(values[0]);
  }

  std::int64_t zones(const std::string& name) const {
    return number("SELECT count(*) FROM zones WHERE name = '" + name + "'");
  }

  std::string warnings() const {
    const json found = info_of(capture_)["warnings"];
    return found.empty() ? "" : found.dump();
  }

  // Sends the bytes, and returns all that comes back before the recorder hangs up.
  std::string misbehave(const std::string& bytes) const {
    const FileDescriptor socket = connect_to(address_);
    send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    std::string answer;
    for (char byte = 0; recv(socket.get(), &byte, 1, 0) == 1;) answer += byte;
    return answer;
  }

  void signal_device(const std::string& name) const { folder_.write(name, ""); }
  std::string step(const std::string& name, const std::string& file) const {
    return name + "=" + folder_.file(file);
  }

  const TempFolder folder_;
  const std::string capture_ = folder_.file("out.tickline");
  std::optional<ChildProcess> recorder_;
  std::string address_;
};

}  // namespace tickline::test
