// The one file that includes cpp-httplib.

#include "server/http_listener.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include "server/connection.hpp"
#include "server/connection_threads.hpp"

namespace tickline::server {
namespace {

using Handled = httplib::Server::HandlerResponse;

// An open connection holds a thread, and a browser opens six.
constexpr std::size_t kThreads = 32;
constexpr std::size_t kRequestsPerConnection = 10'000;

// Preact sets styles through the DOM's properties, which `style-src` does not restrict.
constexpr const char* kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

// The library does not tell a handler whom it serves.
thread_local const Connection* served = nullptr;

// It has what any version of the library asks for, so nothing is marked as an override.
// NOLINTBEGIN(modernize-use-override)
class ConnectionStream final : public httplib::Stream {
 public:
  explicit ConnectionStream(Connection& connection) : connection_(connection) {}

  ssize_t read(char* into, std::size_t size) { return connection_.read({into, size}); }
  ssize_t write(const char* bytes, std::size_t size) {
    return connection_.write({bytes, size}) ? static_cast<ssize_t>(size) : -1;
  }
  socket_t socket() const { return connection_.descriptor(); }

  // The two calls above do their own waiting, and no handler needs the rest.
  bool is_readable() const { return true; }
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  time_t duration() const { return 0; }

 private:
  Connection& connection_;
};
// NOLINTEND(modernize-use-override)

// The library's own pool starts all its threads at once, and does not survive one that fails to.
class TaskQueue final : public httplib::TaskQueue {
 public:
  // Nothing, or in later versions of the library whether the job was taken.
  using Taken = decltype(std::declval<httplib::TaskQueue&>().enqueue({}));

  explicit TaskQueue(ConnectionThreads& threads) : threads_(threads) {}

  Taken enqueue(std::function<void()> job) override {
    threads_.run(std::move(job));
    return static_cast<Taken>(true);
  }
  void shutdown() override { threads_.finish(); }

 private:
  ConnectionThreads& threads_;
};

// The library's own loop keeps a request of any size in memory, and waits for it without end.
class BoundedServer final : public httplib::Server {
 public:
  BoundedServer() {
    new_task_queue = [this] { return new TaskQueue(threads_); };
  }

 private:
  bool process_and_close_socket(socket_t socket) override {
    Connection connection{FileDescriptor(socket)};
    ConnectionStream stream(connection);
    served = &connection;
    const bool is_served = serve_all(connection, stream);
    served = nullptr;
    shutdown(socket, SHUT_RDWR);
    return is_served;
  }

  // Returns false if there is no memory even for an error.
  bool serve_all(Connection& connection, httplib::Stream& stream) {
    try {
      bool is_closed = false;
      for (std::size_t count = 1; !is_closed && connection.await_request(); ++count) {
        const bool is_last = count == kRequestsPerConnection || threads_.are_scarce();
        if (!serve_one(*this, stream, is_last, is_closed) || is_last) break;
      }
      return true;
    } catch (const std::bad_alloc&) {
      return false;
    }
  }

  // Later versions of the library also take the addresses of both ends.
  template <typename Self>
  static bool serve_one(Self& self, httplib::Stream& stream, bool is_last, bool& is_closed) {
    if constexpr (requires { self.process_request(stream, is_last, is_closed, nullptr); }) {
      return self.process_request(stream, is_last, is_closed, nullptr);
    } else {
      return self.process_request(stream, "", 0, "", 0, is_last, is_closed, nullptr);
    }
  }

  ConnectionThreads threads_{kThreads};
};

Request to_request(const httplib::Request& raw) {
  Request request{.path = raw.path,
                  .is_abandoned = [connection = served] { return connection->has_hung_up(); },
                  .is_post = raw.method == "POST"};
  // The library's own parameters lose their order, and all of a value up to its last '='.
  if (const std::size_t mark = raw.target.find('?'); mark != std::string::npos) {
    request.parameters = parse_query(std::string_view(raw.target).substr(mark + 1));
  }
  for (const auto& [name, value] : raw.headers) {
    std::string key = name;
    for (char& letter : key) letter = static_cast<char>(std::tolower(letter & 0xff));
    request.headers.emplace(std::move(key), value);
  }
  return request;
}

Reply reply_or_error(const HttpListener::Handler& handler, const httplib::Request& raw) {
  try {
    Request request = to_request(raw);
    return handler(request);
  } catch (const HttpError& error) {
    return error_reply(error.status(), error.what());
  } catch (const RequestError& error) {
    return error_reply(400, error.what());
  } catch (const std::bad_alloc&) {
    return error_reply(500, "out of memory");
  } catch (const std::exception& error) {
    return error_reply(500, error.what());
  }
}

void respond(const httplib::Request& request, Reply reply, httplib::Response& response) {
  // Bodies go out whole and plain: the library's Brotli takes far longer than any query, and it
  // trusts the bounds of a range. It has no setting for either.
  auto& edited = const_cast<httplib::Request&>(request);
  edited.headers.erase("Accept-Encoding");
  edited.ranges.clear();
  response.status = reply.status;
  response.body = std::move(reply.body);
  response.set_header("Content-Type", reply.content_type);
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
}

// For a request that was not read to its end. Its rest must not pass for a second request, with
// headers of the sender's choice, and only a provider that fails makes the library hang up.
void refuse_and_hang_up(const httplib::Request& request, int status, std::string_view cause,
                        httplib::Response& response) {
  const_cast<httplib::Request&>(request).ranges.clear();
  response.status = status;
  response.set_header("Connection", "close");
  const std::string body = error_reply(status, cause).body;
  response.set_content_provider(body.size(), kJsonType,
                                [body](std::size_t, std::size_t, httplib::DataSink& sink) {
                                  sink.write(body.data(), body.size());
                                  return false;
                                });
}

}  // namespace

HttpListener::HttpListener(const Address& address, int port)
    : server_(std::make_unique<BoundedServer>()), port_(port) {
  server_->set_tcp_nodelay(true);
  server_->set_keep_alive_max_count(kRequestsPerConnection);
  // The default is SO_REUSEPORT, under which two servers would share a port and its requests.
  server_->set_socket_options([this](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    socket_ = socket;
  });
  server_->set_default_headers({{"Content-Security-Policy", kContentSecurityPolicy},
                                {"X-Content-Type-Options", "nosniff"},
                                {"Cross-Origin-Resource-Policy", "same-origin"},
                                {"Referrer-Policy", "no-referrer"},
                                {"Cache-Control", "no-store"}});
  if (port == 0) port_ = server_->bind_to_any_port(address.text, AI_NUMERICHOST);
  if (port == 0 ? port_ < 0 : !server_->bind_to_port(address.text, port, AI_NUMERICHOST)) {
    throw_system_error(fmt::format("cannot listen on {} port {}", address.text, port));
  }
  // The library's backlog of five is less than a browser's first burst.
  listen(socket_, SOMAXCONN);
}

HttpListener::~HttpListener() = default;

void HttpListener::serve(const Handler& handler) {
  server_->set_pre_routing_handler([&](const httplib::Request& request,
                                       httplib::Response& response) {
    const std::string length = request.get_header_value("Content-Length");
    if (request.method != "GET" && request.method != "HEAD" && request.method != "POST") {
      response.set_header("Allow", "GET, HEAD");
      refuse_and_hang_up(request, 405, "only GET, HEAD and, for groups, POST are served", response);
    } else if ((!length.empty() && length != "0") || request.has_header("Transfer-Encoding")) {
      refuse_and_hang_up(request, 400, "a request may not have a body", response);
    } else {
      respond(request, reply_or_error(handler, request), response);
    }
    return Handled::Handled;
  });
  server_->set_error_handler(httplib::Server::HandlerWithResponse(
      [](const httplib::Request& request, httplib::Response& response) {
        if (response.has_header("Content-Type")) return Handled::Unhandled;
        if (response.status == 414) {
          refuse_and_hang_up(request, 414, "the URL is longer than 8 KiB", response);
        } else if (served->is_past_size_limit()) {
          refuse_and_hang_up(request, 431, "the headers are longer than 256 KiB", response);
        } else if (served->longest_line_bytes() > CPPHTTPLIB_HEADER_MAX_LENGTH) {
          refuse_and_hang_up(
              request, 431,
              "a header is longer than 8 KiB; if it is Cookie, clear this host's cookies",
              response);
        } else {
          refuse_and_hang_up(request, response.status,
                             "the request is malformed; escape spaces and ? in its parameters",
                             response);
        }
        return Handled::Handled;
      }));
  server_->listen_after_bind();
  throw_system_error("cannot accept connections");
}

}  // namespace tickline::server
