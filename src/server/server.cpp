#include "server/server.hpp"

#include <fmt/core.h>
#include <malloc.h>

namespace tickline::server {

Server::Server(const ServerOptions& options)
    : address_(options.address),
      token_(options.token.empty() && !address_.is_loopback ? random_token() : options.token),
      assets_(options.assets_folder),
      listener_(address_, options.port),
      guard_(address_.is_loopback, listener_.port(), token_) {}

std::string Server::url() const {
  return fmt::format("http://{}:{}/{}", address_.url_host(), listener_.port(),
                     token_.empty() ? "" : "?token=" + token_);
}

void Server::serve(const ServedCaptures& captures) {
#ifdef M_ARENA_MAX
  // Otherwise each thread keeps the peak of the largest query that it ever ran.
  mallopt(M_ARENA_MAX, 2);
#endif
  listener_.serve([&](Request& request) {
    if (std::optional<Reply> instead = guard_.intercept(request)) return std::move(*instead);
    if (request.is_post) return post_reply(request, captures);
    return request.path.starts_with(kApiPrefix) ? api_reply(request, captures)
                                                : assets_.reply_to(request);
  });
}

}  // namespace tickline::server
