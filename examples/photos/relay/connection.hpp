#pragma once

#include <poll.h>

#include <cstdint>
#include <deque>
#include <string>

#include "link.hpp"

namespace photos {

// The relay's clock, which is the one that the kernel stamps packets with.
std::int64_t real_time_ns();

// Carries one client's connection to the service, and logs each exchange on stdout.
class Connection {
 public:
  // It owns both sockets.
  Connection(Link& link, int client, int service);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  pollfd client_interest() const { return interest(up_); }
  pollfd service_interest() const { return interest(down_); }
  std::int64_t next_due_ns() const;
  // Takes what has arrived and passes on what is due. Returns false once it is over.
  bool advance(bool is_client_readable, bool is_service_readable);

 private:
  struct Packet {
    std::int64_t due_ns;
    std::string bytes;  // None: the end of the stream.
  };
  // What goes one way before the other side speaks.
  struct Message {
    std::size_t size_bytes = 0;
    std::int64_t delay_ns = 0;
    std::int64_t arrived_ns = 0;  // Its last byte, at the relay and from it.
    std::int64_t left_ns = 0;
  };
  struct Flow {
    Direction& direction;
    int from;
    int to;
    std::deque<Packet> packets;
    Message message;
    bool has_ended = false;
  };

  static pollfd interest(const Flow& flow);
  void receive(Flow& flow);
  static bool deliver(Flow& flow);
  void log_exchange();

  Link& link_;
  Flow up_;
  Flow down_;
  std::string request_start_;
};

}  // namespace photos
