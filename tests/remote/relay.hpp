#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <thread>

#include "model/file.hpp"

namespace tickline::test {

// To a port of 127.0.0.1. Empty if nobody listens there.
FileDescriptor connect_to(const std::string& address);

// Passes one TCP connection at a time to an address on loopback, with a delay in each direction.
class Relay {
 public:
  struct Delay {
    std::chrono::microseconds base{0};
    std::chrono::microseconds jitter{0};  // Uniform, on top of the base.
  };

  Relay(std::string target, Delay delay);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  const std::string& address() const { return address_; }
  // All that programs have sent.
  std::string sent_up() const;

  // Breaks the connection whenever it has carried this much up, and loses what is on its way.
  std::atomic<std::size_t> break_after_bytes = SIZE_MAX;
  std::atomic<int> connections = 0;

 private:
  void carry(const FileDescriptor& program, const FileDescriptor& recorder);

  std::string target_;
  Delay delay_;
  FileDescriptor listener_;
  std::string address_;
  mutable std::mutex mutex_;
  std::string sent_up_;
  std::atomic<bool> stops_ = false;
  std::thread thread_;
};

}  // namespace tickline::test
