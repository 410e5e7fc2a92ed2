#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/error.hpp"

namespace tickline::server {

using Fields = std::vector<std::pair<std::string, std::string>>;

struct Request {
  std::string path;  // Decoded.
  Fields parameters;
  std::map<std::string, std::string, std::less<>> headers;  // By lower-case name.
  std::function<bool()> is_abandoned;                       // Whether the client has hung up.
  bool is_post = false;

  // Empty if there is none.
  std::string_view header(std::string_view name) const;
};

struct Reply {
  int status = 200;
  std::string content_type;
  std::string body;
  Fields headers;
};

inline constexpr const char* kJsonType = "application/json";

// A failure that has a status of its own.
class HttpError : public Error {
 public:
  HttpError(int status, const std::string& cause) : Error(cause), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

Reply error_reply(int status, std::string_view cause);

// Reads `a=1&b=x+y`, keeping order and repeats. Throws HttpError on a bad % escape.
Fields parse_query(std::string_view query);
std::string format_query(const Fields& parameters);

}  // namespace tickline::server
