#include "cli/open_input.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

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

std::string inputs_name(const std::vector<std::string>& paths) {
  const std::string more = paths.size() > 1 ? fmt::format(" and {} more", paths.size() - 1) : "";
  return input_name(paths.at(0)) + more;
}

void expect_one_standard_input(const reports::Arguments& arguments) {
  if (std::ranges::count(arguments.texts("file"), "-") > 0 && arguments.text("baseline") == "-") {
    throw reports::UsageError("only one of the two captures can be standard input");
  }
}

std::size_t join_inputs(const std::vector<std::string>& paths, Sink& sink,
                        const formats::JoinOptions& options) {
  if (std::ranges::count(paths, "-") > 1) {
    throw reports::UsageError("standard input can be given only once");
  }
  const formats::JoinResult result = formats::join_files(paths, sink, options);
  print_repeats(result.repeated_files);
  return result.joined_files;
}

InputCapture::InputCapture(const std::string& path, const ProgressCallback& progress)
    : InputCapture(std::vector{path}, progress) {}

InputCapture::InputCapture(const std::vector<std::string>& paths, const ProgressCallback& progress,
                           formats::Wanted wanted)
    : path_(paths.at(0)) {
  std::optional<formats::Input> only;
  if (paths.size() == 1 && (path_ == "-" || !formats::is_spool_folder(path_))) {
    if (path_ != "-" && store::is_sqlite_file(path_)) return;
    only.emplace(path_);
  }
  expect_temporary_folder(path_);
  const PendingFile& scratch = scratch_.emplace();
  if (only && only->peek(store::kSqliteMagic.size()).starts_with(store::kSqliteMagic)) {
    formats::unpack_capture(*only, scratch, progress);
    return;
  }
  const auto writer = store::Writer::create(scratch.working_path(), {store::WriteMode::kScratch});
  if (only) {
    formats::import_trace(*only, *writer, progress, wanted);
  } else {
    formats::JoinOptions options{.outputs = {scratch.working_path()}};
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
                                           const ProgressCallback& progress,
                                           formats::Wanted wanted) {
  const InputCapture capture(paths, progress, wanted);
  return std::make_unique<store::Reader>(capture.path(), inputs_name(paths));
}

}  // namespace tickline::cli
