#pragma once

#include <functional>
#include <memory>

#include "server/address.hpp"
#include "server/message.hpp"

namespace httplib {
class Server;
}

namespace tickline::server {

// Speaks HTTP: it turns each GET into a Request, and what is returned or thrown into a response.
class HttpListener {
 public:
  using Handler = std::function<Reply(Request& request)>;

  // Port 0 picks a free one. Connections queue up from now on.
  HttpListener(const Address& address, int port);
  ~HttpListener();

  int port() const { return port_; }

  // Calls the handler on many threads, for as long as the process lives, unless it throws.
  [[noreturn]] void serve(const Handler& handler);

 private:
  std::unique_ptr<httplib::Server> server_;
  int socket_ = -1;
  int port_;
};

}  // namespace tickline::server
