#include "cli/view/view_options.hpp"

namespace tickline::cli {

std::vector<Option> view_options() {
  return {
      {Option::Kind::kValue, "baseline", "FILE", "An earlier run for the viewer to compare with"},
      {Option::Kind::kValue, "port", "N", "The viewer's port (default: 0, a free one)"},
      {Option::Kind::kFlag, "no-open", "", "Do not open a browser"},
      {Option::Kind::kValue, "listen", "ADDR",
       "The viewer's IP address (default: 127.0.0.1); any but loopback needs a token"},
      {Option::Kind::kValue, "token", "TOKEN",
       "The secret that requests must carry (default: random, where one is needed)"},
      {Option::Kind::kValue, "assets", "DIR", "Serve this folder in place of the viewer"}};
}

server::ServerOptions to_server_options(const Arguments& arguments) {
  return to_server_options(arguments, arguments.text("listen"));
}

server::ServerOptions to_server_options(const Arguments& arguments,
                                        const std::optional<std::string>& listen) {
  const std::int64_t port = arguments.count("port").value_or(0);
  if (port > UINT16_MAX) arguments.reject("port", "a port from 0 to 65535");
  const auto address = server::Address::parse(listen.value_or("127.0.0.1"));
  if (!address) arguments.reject("listen", "an IP address such as 127.0.0.1, 0.0.0.0 or ::1");
  const std::optional<std::string> token = arguments.text("token");
  if (token && !server::is_valid_token(*token)) {
    arguments.reject("token", "made of letters, digits, '-', '_' and '.'");
  }
  return {*address, static_cast<int>(port), token.value_or(""), arguments.text("assets"),
          arguments.text("baseline")};
}

}  // namespace tickline::cli
