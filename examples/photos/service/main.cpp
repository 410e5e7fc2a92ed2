// The photo service. It prints its port, and serves until its input ends.

#include <httplib.h>

#include <cstdio>
#include <future>
#include <tickline/deadlines.hpp>
#include <tickline/integrations/httplib.hpp>

#include "../common/options.hpp"
#include "../common/usage.hpp"
#include "search.hpp"

namespace photos {
namespace {

// cpp-httplib gives each open connection a thread.
constexpr std::size_t kThreads = 64;
constexpr const char* kContentType = "application/octet-stream";

Policy policy_of(const Options& options) {
  const auto duration = [&](const char* name) {
    return std::chrono::nanoseconds(static_cast<std::int64_t>(options.number(name) * 1e6));
  };
  const std::map<std::string, Adapt> ways{
      {"nothing", Adapt::kNothing}, {"work", Adapt::kWork}, {"size", Adapt::kSize}};
  const auto way = ways.find(options.text("--adapt"));
  if (way == ways.end()) throw std::runtime_error("--adapt takes nothing, work or size");
  if (way->second != Adapt::kNothing && tl_has_model() == 0) {
    throw std::runtime_error(tl_deadline_status_text(tickline::predict_remaining(0).status));
  }
  return {way->second, duration("--target-ms"), duration("--work-ms")};
}

void add_routes(httplib::Server& server, Search& search) {
  const auto newest = [&search](const httplib::Request&, httplib::Response& response) {
    response.set_content(search.newest(), kContentType);
  };
  const auto similar = [&search](const httplib::Request& request, httplib::Response& response) {
    const long count = std::strtol(request.get_param_value("count").c_str(), nullptr, 10);
    Thumbnail photo{};
    if (request.body.size() != photo.size() || count < 1 || count > kPhotoCount) {
      response.status = 400;
      return;
    }
    std::ranges::copy(request.body, photo.begin());
    response.set_content(search.similar(photo, static_cast<int>(count)), kContentType);
  };
  server.Get("/newest", tickline::http::traced("GET /newest", newest));
  server.Post("/similar", tickline::http::traced("POST /similar", similar));
  tickline::http::answer_probes(server);
}

void serve(int argc, char** argv) {
  const Options options(
      argc, argv,
      {{"--database", ""}, {"--adapt", "nothing"}, {"--target-ms", "1200"}, {"--work-ms", "30"}});
  Search search(options.text("--database"), policy_of(options));
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(SIZE_MAX);
  add_routes(server, search);
  const int port = server.bind_to_any_port("127.0.0.1");
  if (port < 0) throw std::runtime_error("cannot listen on loopback");

  std::future<bool> listening =
      std::async(std::launch::async, [&] { return server.listen_after_bind(); });
  while (!server.is_running()) {
    if (listening.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready) {
      throw std::runtime_error("cannot accept connections");
    }
  }
  const Usage usage;
  std::printf("%d\n", port);
  std::fflush(stdout);
  while (std::getchar() != EOF) {
  }
  usage.print();
  server.stop();
}

}  // namespace
}  // namespace photos

int main(int argc, char** argv) {
  return photos::run_main(argc, argv, photos::serve);
}
