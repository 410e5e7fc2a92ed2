#pragma once

#include <vector>

#include "cli/command.hpp"
#include "server/server.hpp"

namespace tickline::cli {

// What `view` and `record --view` both take.
std::vector<Option> view_options();

server::ServerOptions to_server_options(const Arguments& arguments);
// With this in place of --listen.
server::ServerOptions to_server_options(const Arguments& arguments,
                                        const std::optional<std::string>& listen);

}  // namespace tickline::cli
