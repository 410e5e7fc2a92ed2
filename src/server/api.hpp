#pragma once

#include <string_view>

#include "server/message.hpp"
#include "server/reader_pool.hpp"

namespace tickline::server {

inline constexpr std::string_view kApiPrefix = "/api/v1/";

struct ServedCaptures {
  ReaderPool& current;
  ReaderPool* baseline = nullptr;
};

// Answers `status`, or the report that the path names. It changes nothing. Failures are thrown.
Reply api_reply(const Request& request, const ServedCaptures& captures);

// Answers a POST to any path.
Reply post_reply(const Request& request, const ServedCaptures& captures);

}  // namespace tickline::server
