#include "server/guard.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "server/address.hpp"

namespace tickline::server {
namespace {

// Its time depends on the length of the secret alone.
bool equals_secret(std::string_view given, std::string_view secret) {
  volatile std::size_t difference = given.size() ^ secret.size();
  for (std::size_t i = 0; i < secret.size(); ++i) {
    const char other = i < given.size() ? given[i] : '\0';
    difference = difference | static_cast<unsigned char>(other ^ secret[i]);
  }
  return difference == 0;
}

// Any port will do, since a tunnel may change it.
bool names_loopback(std::string_view host) {
  if (!host.ends_with(']')) host = host.substr(0, host.rfind(':'));
  const std::optional<Address> address = Address::parse(std::string(host));
  return address && address->is_loopback;
}

bool is_from_another_site(const Request& request) {
  const std::string_view origin = request.header("origin");
  const std::string_view host = request.header("host");
  if (!origin.empty() && origin != fmt::format("http://{}", host) &&
      origin != fmt::format("https://{}", host)) {
    return true;
  }
  // An <img> or a <script> sends no Origin. A link to the viewer itself is welcome.
  const std::string_view site = request.header("sec-fetch-site");
  return request.path != "/" && (site == "cross-site" || site == "same-site");
}

}  // namespace

bool is_valid_token(std::string_view token) {
  return !token.empty() && std::all_of(token.begin(), token.end(), [](unsigned char character) {
    return std::isalnum(character) != 0 || character == '-' || character == '_' || character == '.';
  });
}

std::string random_token() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw_system_error("cannot make a token");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Guard::Guard(bool on_loopback, int port, std::string token)
    : on_loopback_(on_loopback),
      cookie_name_(fmt::format("tickline_{}", port)),  // All ports of a host share their cookies.
      token_(std::move(token)) {}

std::optional<Reply> Guard::intercept(Request& request) const {
  // A page can point its own name at loopback. Elsewhere the machine may have any name, and it is
  // the token that such a page lacks.
  if (on_loopback_ && !names_loopback(request.header("host"))) {
    return error_reply(403, fmt::format("the Host '{}' is not loopback", request.header("host")));
  }
  if (is_from_another_site(request)) {
    return error_reply(403, "the request has another site for its Origin");
  }
  return token_.empty() ? std::nullopt : check_token(request);
}

std::optional<Reply> Guard::check_token(Request& request) const {
  bool is_in_url = false;
  std::erase_if(request.parameters, [&](const auto& parameter) {
    if (parameter.first != "token") return false;
    is_in_url = equals_secret(parameter.second, token_);
    return true;
  });
  if (is_in_url && request.path == "/") {
    const std::string query = format_query(request.parameters);
    return Reply{303,
                 "text/plain",
                 "",
                 {{"Location", query.empty() ? "./" : "./?" + query},
                  {"Set-Cookie",
                   fmt::format("{}={}; Path=/; HttpOnly; SameSite=Lax", cookie_name_, token_)}}};
  }
  if (is_in_url || equals_secret(cookie_in(request), token_) ||
      equals_secret(request.header("authorization"), "Bearer " + token_)) {
    return std::nullopt;
  }
  Reply refusal = error_reply(401, "the token is missing or wrong; open the URL that was printed");
  refusal.headers.emplace_back("WWW-Authenticate", "Bearer");
  return refusal;
}

std::string_view Guard::cookie_in(const Request& request) const {
  const std::string prefix = cookie_name_ + "=";
  for (std::string_view rest = request.header("cookie"); !rest.empty();) {
    const std::string_view cookie = rest.substr(0, rest.find_first_of("; "));
    if (cookie.starts_with(prefix)) return cookie.substr(prefix.size());
    rest.remove_prefix(std::min(cookie.size() + 1, rest.size()));
  }
  return {};
}

}  // namespace tickline::server
