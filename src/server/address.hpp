#pragma once

#include <optional>
#include <string>

namespace tickline::server {

// An IP address. Names are never looked up, so what is checked is what is bound.
struct Address {
  std::string text;
  bool is_ipv6 = false;
  bool is_loopback = false;
  bool is_wildcard = false;

  // Takes IPv4, IPv6 with or without brackets, and "localhost".
  static std::optional<Address> parse(std::string text);

  // How a URL on this machine names it.
  std::string url_host() const;
};

}  // namespace tickline::server
