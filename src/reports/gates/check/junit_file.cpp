#include "reports/gates/check/junit_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "model/error.hpp"
#include "model/pending_file.hpp"
#include "reports/gates/check/check_output.hpp"

namespace tickline::reports {
namespace {

std::string unfinished_xml() {
  return failed_check_junit(fmt::format("the check (process {}) did not finish", getpid()));
}

// False for a pipe or a device, which is not read.
bool file_starts_with(const std::string& path, std::string_view start) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string found(start.size(), 0);
  return file &&
         TEMP_FAILURE_RETRY(read(file.get(), found.data(), found.size())) == std::ssize(found) &&
         found == start;
}

void write_file(const std::string& path, bool may_replace, std::string_view bytes) {
  std::error_code absent;
  if (!std::filesystem::exists(path, absent)) return write_whole_file(path, bytes, may_replace);
  if (std::filesystem::is_regular_file(path, absent))
    return write_whole_file(std::filesystem::canonical(path), bytes, may_replace);
  const FileDescriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!stream) throw_system_error(path + ": cannot create");
  write_all(stream.get(), bytes, path);
}

}  // namespace

void expect_no_input_at(const std::string& path, const std::vector<std::string>& inputs) {
  std::error_code absent;
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(path, input, absent)) {
      throw Error(path + " is an input, and --junit would overwrite it");
    }
  }
}

void begin_junit_file(const std::string& path, bool may_replace) {
  std::error_code absent;
  if (std::filesystem::exists(path, absent)) {
    if (!may_replace) throw Error(path + " already exists; --force replaces it");
    // What is not XML holds no results, and may be a baseline that the budgets have yet to name.
    if (!file_starts_with(path, "<")) return;
  }
  write_file(path, may_replace, unfinished_xml());
}

void finish_junit_file(const std::string& path, std::string_view xml) {
  write_file(path, true, xml);
}

void fail_junit_file(const std::string& path, const std::string& cause) {
  if (file_starts_with(path, unfinished_xml())) write_file(path, true, failed_check_junit(cause));
}

}  // namespace tickline::reports
