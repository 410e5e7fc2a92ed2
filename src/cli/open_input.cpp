#include "cli/open_input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <random>

#include "formats/import.hpp"
#include "formats/input/input.hpp"
#include "store/read/open_capture.hpp"
#include "store/writer.hpp"

namespace tickline::cli {
namespace {

// SQLite needs a plain file.
void unpack(formats::Input& input, const std::string& path, const ProgressCallback& progress) {
  const FileDescriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw_system_error(path + ": cannot create");
  for (std::string_view bytes = input.peek(); !bytes.empty(); bytes = input.peek()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written < 0) throw_system_error(path + ": cannot write");
    input.consume(written);
    progress("unpacking", input.share_read());
  }
  if (!input.damage().empty()) input.refuse("the capture is damaged");
}

}  // namespace

std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

void expect_one_standard_input(const reports::Arguments& arguments) {
  if (arguments.text("file") == "-" && arguments.text("baseline") == "-") {
    throw reports::UsageError("only one of the two captures can be standard input");
  }
}

InputCapture::InputCapture(const std::string& path, const ProgressCallback& progress)
    : path_(path) {
  if (path != "-" && store::is_sqlite_file(path)) return;
  formats::Input input(path);
  if (access(temporary_folder().c_str(), W_OK) != 0) {
    throw_system_error(
        fmt::format("{}: reading it needs a temporary folder, and {} (see TMPDIR) is unusable",
                    input_name(path), temporary_folder()));
  }
  std::random_device random;
  const TemporaryPath& scratch = scratch_.emplace(
      fmt::format("{}/tickline-{:08x}{:08x}", temporary_folder(), random(), random()));
  if (input.peek(store::kSqliteMagic.size()).starts_with(store::kSqliteMagic)) {
    unpack(input, scratch.get(), progress);
  } else {
    const auto writer = store::Writer::create(scratch.get(), {store::WriteMode::kScratch});
    formats::import_trace(input, *writer, progress);
    writer->finish();
  }
}

std::unique_ptr<store::Reader> open_input(const std::string& path,
                                          const ProgressCallback& progress) {
  const InputCapture capture(path, progress);
  return std::make_unique<store::Reader>(capture.path(), input_name(path));
}

}  // namespace tickline::cli
