#pragma once

#include <string_view>

#include "server/message.hpp"
#include "server/reader_pool.hpp"

namespace tickline::server {

inline constexpr std::string_view kApiPrefix = "/api/v1/";

// Answers `status`, or the report that the path names. Failures are thrown.
Reply api_reply(const Request& request, ReaderPool& readers);

}  // namespace tickline::server
