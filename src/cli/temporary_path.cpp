#include "cli/temporary_path.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace tickline::cli {
namespace {

std::array<std::atomic<const char*>, 2> doomed_paths;

void remove_and_die(int number) {
  for (const auto& doomed : doomed_paths) {
    if (const char* path = doomed.load()) unlink(path);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

TemporaryPath::TemporaryPath(std::string path)
    : path_(std::move(path)), slot_(doomed_paths[0] == nullptr ? 0 : 1) {
  doomed_paths.at(slot_) = path_.c_str();
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(number, remove_and_die) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

TemporaryPath::~TemporaryPath() {
  unlink(path_.c_str());
  doomed_paths[slot_] = nullptr;
}

}  // namespace tickline::cli
