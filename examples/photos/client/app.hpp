#pragma once

#include <curl/curl.h>

#include <future>
#include <memory>
#include <mutex>
#include <string>

#include "screen.hpp"
#include "task_queue.hpp"

namespace photos {

// The client: a tap on the UI thread, a request and parsing in a pool, and drawing on the UI
// thread.
class App {
 public:
  App(std::string service_url, const std::string& device);

  // These are the user's actions. Each returns the number of photos once they are on the screen,
  // or throws.
  std::size_t open();
  std::size_t search(const Thumbnail& photo, int count);

 private:
  struct Request {
    std::string path;
    std::string body;  // None: a GET.
    std::promise<std::size_t> shown;
  };
  using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

  std::size_t tap(const char* action, std::string path, std::string body);
  void fetch(const std::shared_ptr<Request>& request);
  void parse(const std::shared_ptr<Request>& request, const std::string& response);
  Handle take_handle();

  std::string service_url_;
  Screen screen_;
  std::mutex mutex_;
  Handle idle_handle_{nullptr, curl_easy_cleanup};  // It keeps its connection.
  TaskQueue ui_{"ui", 1};
  TaskQueue pool_{"pool", 3};
};

}  // namespace photos
