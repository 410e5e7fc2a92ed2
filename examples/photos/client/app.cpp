#include "app.hpp"

#include <tickline/integrations/curl.h>

#include <tickline/transactions.hpp>

namespace photos {
namespace {

constexpr long kTimeoutSeconds = 60;

std::size_t append_to(char* bytes, std::size_t /*one*/, std::size_t size_bytes, void* response) {
  static_cast<std::string*>(response)->append(bytes, size_bytes);
  return size_bytes;
}

}  // namespace

App::App(std::string service_url, const std::string& device)
    : service_url_(std::move(service_url)), screen_(device) {}

std::size_t App::open() {
  return tap("open", "/newest", "");
}

std::size_t App::search(const Thumbnail& photo, int count) {
  return tap("search", "/similar?count=" + std::to_string(count), {photo.begin(), photo.end()});
}

std::size_t App::tap(const char* action, std::string path, std::string body) {
  const auto request = std::make_shared<Request>(Request{std::move(path), std::move(body)});
  std::future<std::size_t> shown = request->shown.get_future();
  const std::int64_t input_ns = tl_now_ns();
  ui_.post([=, this] {
    TL_ACTION_AT(action, input_ns);
    pool_.post(tickline::wrap("fetch", [=, this] { fetch(request); }));
  });
  return shown.get();
}

void App::fetch(const std::shared_ptr<Request>& request) {
  Handle handle = take_handle();
  CURL* curl = handle.get();
  std::string response;
  curl_easy_setopt(curl, CURLOPT_URL, (service_url_ + request->path).c_str());
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response);
  curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, static_cast<long>(request->body.size()));
  curl_easy_setopt(curl, CURLOPT_COPYPOSTFIELDS, request->body.data());
  if (request->body.empty()) curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
  curl_slist* headers = curl_slist_append(nullptr, "Content-Type: application/octet-stream");
  const CURLcode code = tl_curl_perform(curl, "ask the service", headers);
  curl_slist_free_all(headers);
  if (code != CURLE_OK) {
    tl_fail(curl_easy_strerror(code));
    request->shown.set_exception(std::make_exception_ptr(
        std::runtime_error(service_url_ + ": " + curl_easy_strerror(code))));
    return;
  }
  pool_.post(tickline::wrap(
      "parse", [=, this, response = std::move(response)] { parse(request, response); }));

  // The link is awake and quiet now, and nobody waits for this thread.
  pool_.post([this, shared = std::make_shared<Handle>(std::move(handle))] {
    tl_curl_probe(shared->get());
    const std::lock_guard lock(mutex_);
    if (!idle_handle_) idle_handle_ = std::move(*shared);
  });
}

void App::parse(const std::shared_ptr<Request>& request, const std::string& response) {
  ui_.post(tickline::wrap("show", [=, this, results = parse_results(response)] {
    {
      TL_STEP_AS("draw", TL_CATEGORY_RENDER);
      screen_.draw(results);
    }
    TL_UI_UPDATE("photos");
    request->shown.set_value(results.size());
  }));
}

App::Handle App::take_handle() {
  const std::lock_guard lock(mutex_);
  if (idle_handle_) return std::move(idle_handle_);
  Handle handle(curl_easy_init(), curl_easy_cleanup);
  curl_easy_setopt(handle.get(), CURLOPT_WRITEFUNCTION, append_to);
  curl_easy_setopt(handle.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(handle.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle.get(), CURLOPT_TIMEOUT, kTimeoutSeconds);
  curl_easy_setopt(handle.get(), CURLOPT_PROXY, "");
  return handle;
}

}  // namespace photos
