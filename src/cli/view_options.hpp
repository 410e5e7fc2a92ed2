#pragma once

#include <vector>

#include "cli/command.hpp"
#include "server/server.hpp"

namespace tickline::cli {

// What `view` and `record --view` both take.
std::vector<Option> view_options();

server::ServerOptions to_server_options(const Arguments& arguments);

}  // namespace tickline::cli
