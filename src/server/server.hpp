#pragma once

#include <optional>
#include <string>

#include "server/address.hpp"
#include "server/api.hpp"
#include "server/assets.hpp"
#include "server/guard.hpp"
#include "server/http_listener.hpp"

namespace tickline::server {

struct ServerOptions {
  Address address;
  int port = 0;       // 0 picks a free one.
  std::string token;  // If empty, one is made, unless the address is loopback.
  std::optional<std::string> assets_folder;
  std::optional<std::string> baseline_path;  // For the caller to open.
};

// Serves the viewer and the API for one capture.
class Server {
 public:
  // Takes the port, so that a clash shows before a long import.
  explicit Server(const ServerOptions& options);

  // With the token, if there is one.
  std::string url() const;

  [[noreturn]] void serve(const ServedCaptures& captures);

 private:
  Address address_;
  std::string token_;
  Assets assets_;
  HttpListener listener_;
  Guard guard_;
};

}  // namespace tickline::server
