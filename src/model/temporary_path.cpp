#include "model/temporary_path.hpp"

#include <unistd.h>

#include <array>
#include <csignal>

namespace tickline {
namespace {

// As many as a process may usually have open.
std::array<std::atomic<const char*>, 1024> doomed_paths;

void remove_and_die(int number) {
  for (const auto& doomed : doomed_paths) {
    if (const char* path = doomed.load()) unlink(path);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

TemporaryPath::TemporaryPath(std::string path) : path_(std::move(path)) {
  for (auto& slot : doomed_paths) {
    const char* unused = nullptr;
    if (!slot.compare_exchange_strong(unused, path_.c_str())) continue;
    slot_ = &slot;
    break;
  }
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    struct sigaction usual {};
    sigaction(number, nullptr, &usual);
    if (usual.sa_handler == SIG_DFL) std::signal(number, remove_and_die);
  }
}

TemporaryPath::~TemporaryPath() {
  unlink(path_.c_str());
  if (slot_ != nullptr) *slot_ = nullptr;
}

}  // namespace tickline
