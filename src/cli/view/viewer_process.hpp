#pragma once

#include <string>

#include "model/file.hpp"
#include "server/server.hpp"

namespace tickline::cli {

// Serves a capture that this process records. SQLite's locks belong to a process, so the server has
// one of its own. It ends when this process does, however that happens.
class ViewerProcess {
 public:
  // Takes the port. It forks, so it must come before any thread, database or recorder.
  ViewerProcess(const server::ServerOptions& options, const std::string& capture,
                bool opens_browser);
  ViewerProcess(const ViewerProcess&) = delete;
  ViewerProcess& operator=(const ViewerProcess&) = delete;
  ~ViewerProcess();

  const std::string& url() const { return url_; }
  // Call it once the capture exists.
  void start_serving() const;
  void wait_until_gone() const;

 private:
  FileDescriptor control_;
  std::string url_;
};

}  // namespace tickline::cli
