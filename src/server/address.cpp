#include "server/address.hpp"

#include <arpa/inet.h>
#include <netinet/in.h>

namespace tickline::server {

std::optional<Address> Address::parse(std::string text) {
  if (text == "localhost") text = "127.0.0.1";
  if (in_addr v4{}; inet_pton(AF_INET, text.c_str(), &v4) == 1) {
    return Address{text, false, ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET, v4.s_addr == 0};
  }
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  if (in6_addr v6{}; inet_pton(AF_INET6, text.c_str(), &v6) == 1) {
    return Address{text, true, IN6_IS_ADDR_LOOPBACK(&v6), IN6_IS_ADDR_UNSPECIFIED(&v6)};
  }
  return std::nullopt;
}

std::string Address::url_host() const {
  if (is_wildcard) return is_ipv6 ? "[::1]" : "127.0.0.1";
  return is_ipv6 ? "[" + text + "]" : text;
}

}  // namespace tickline::server
