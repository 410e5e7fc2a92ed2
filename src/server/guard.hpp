#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/message.hpp"

namespace tickline::server {

// Whether it can stand in a URL and in a cookie as it is.
bool is_valid_token(std::string_view token);
std::string random_token();

// Decides who may ask. A capture holds names, paths and messages of a private program, and any page
// in the user's browser can send requests to loopback.
class Guard {
 public:
  // An empty token is none.
  Guard(bool on_loopback, int port, std::string token);

  // Returns the reply that takes the place of the one asked for: a refusal, or the redirect that
  // trades a token for a cookie. Takes the token out of the parameters.
  std::optional<Reply> intercept(Request& request) const;

 private:
  std::optional<Reply> check_token(Request& request) const;
  std::string_view cookie_in(const Request& request) const;

  bool on_loopback_;
  std::string cookie_name_;
  std::string token_;
};

}  // namespace tickline::server
