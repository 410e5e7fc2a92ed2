#include "cli/temporary_path.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace tickline::cli {
namespace {

std::atomic<const char*> doomed_path;

void remove_and_die(int number) {
  if (const char* path = doomed_path.load()) unlink(path);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

TemporaryPath::TemporaryPath(std::string path) : path_(std::move(path)) {
  doomed_path = path_.c_str();
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(number, remove_and_die) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

TemporaryPath::~TemporaryPath() {
  unlink(path_.c_str());
  doomed_path = nullptr;
}

}  // namespace tickline::cli
