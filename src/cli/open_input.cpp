#include "cli/open_input.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "cli/terminal.hpp"
#include "formats/import.hpp"
#include "formats/input/input.hpp"
#include "formats/join/contents.hpp"
#include "formats/join/folders.hpp"
#include "store/read/open_capture.hpp"
#include "store/writer.hpp"

namespace tickline::cli {
namespace {

constexpr std::size_t kMostRepeatsNamed = 3;

std::string unused_temporary_path() {
  std::random_device random;
  return fmt::format("{}/tickline-{:08x}{:08x}", temporary_folder(), random(), random());
}

void expect_temporary_folder(const std::string& input) {
  if (access(temporary_folder().c_str(), W_OK) == 0) return;
  throw_system_error(
      fmt::format("{}: reading it needs a temporary folder, and {} (see TMPDIR) is unusable",
                  input_name(input), temporary_folder()));
}

void print_repeats(const std::vector<std::string>& files) {
  for (std::size_t i = 0; i < std::min(files.size(), kMostRepeatsNamed); ++i) {
    print_note(files[i] + ": counted once, since other inputs hold the same events");
  }
  if (files.size() <= kMostRepeatsNamed) return;
  print_note(fmt::format("so were {} more of the files", files.size() - kMostRepeatsNamed));
}

}  // namespace

std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

void expect_one_standard_input(const reports::Arguments& arguments) {
  if (std::ranges::count(arguments.texts("file"), "-") > 0 && arguments.text("baseline") == "-") {
    throw reports::UsageError("only one of the two captures can be standard input");
  }
}

std::size_t join_inputs(const std::vector<std::string>& paths, Sink& sink,
                        formats::JoinOptions options) {
  if (std::ranges::count(paths, "-") > 1) {
    throw reports::UsageError("standard input can be given only once");
  }
  const TemporaryPath unpacked(unused_temporary_path());
  options.scratch_path = unpacked.get();
  const formats::JoinResult result = formats::join_files(paths, sink, options);
  print_repeats(result.repeated_files);
  return result.joined_files;
}

InputCapture::InputCapture(const std::string& path, const ProgressCallback& progress)
    : InputCapture(std::vector{path}, progress) {}

InputCapture::InputCapture(const std::vector<std::string>& paths, const ProgressCallback& progress)
    : path_(paths.at(0)) {
  std::optional<formats::Input> only;
  if (paths.size() == 1 && (path_ == "-" || !formats::is_spool_folder(path_))) {
    if (path_ != "-" && store::is_sqlite_file(path_)) return;
    only.emplace(path_);
  }
  expect_temporary_folder(path_);
  const TemporaryPath& scratch = scratch_.emplace(unused_temporary_path());
  if (only && only->peek(store::kSqliteMagic.size()).starts_with(store::kSqliteMagic)) {
    formats::unpack_capture(*only, scratch.get(), progress);
    return;
  }
  const auto writer = store::Writer::create(scratch.get(), {store::WriteMode::kScratch});
  if (only) {
    formats::import_trace(*only, *writer, progress);
  } else {
    formats::JoinOptions options{.outputs = {scratch.get()}};
    if (progress) options.progress = progress;
    join_inputs(paths, *writer, options);
  }
  writer->finish();
}

std::unique_ptr<store::Reader> open_input(const std::string& path,
                                          const ProgressCallback& progress) {
  return open_inputs({path}, progress);
}

std::unique_ptr<store::Reader> open_inputs(const std::vector<std::string>& paths,
                                           const ProgressCallback& progress) {
  const InputCapture capture(paths, progress);
  const std::string more = paths.size() > 1 ? fmt::format(" and {} more", paths.size() - 1) : "";
  return std::make_unique<store::Reader>(capture.path(), input_name(paths.front()) + more);
}

}  // namespace tickline::cli
