#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "analysis/flight/triggers.hpp"
#include "cli/command.hpp"
#include "cli/open_input.hpp"
#include "cli/terminal.hpp"
#include "reports/why/why_across.hpp"
#include "store/read/open_capture.hpp"

namespace tickline::cli {
namespace {

constexpr Option kBaselineOption{Option::Kind::kPositional, "baseline", "BASELINE",
                                 "The earlier run: a capture or a trace"};
constexpr Option kJoinedFilesOption{
    Option::Kind::kPositionals, "file", "FILE",
    "Captures, traces, spools or folders of spools, read as one; - is standard input"};

bool is_saved_file(const std::string& path) {
  // Looking into a pipe would use it up.
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown) || !store::is_sqlite_file(path))
    return false;
  store::Reader reader(path);
  return analysis::is_saved_stretch(reader);
}

bool asks_across(const reports::Report& report, const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.texts("file");
  return report.name == "why" && paths.size() > 1 && reports::can_ask_across(arguments) &&
         std::ranges::all_of(paths, is_saved_file);
}

int run(const reports::Report& report, const Arguments& arguments) {
  StatusLine status;
  const auto print = [&status](std::string_view text) {
    status.erase();
    print_result(text);
  };
  const auto read = [&status](const std::vector<std::string>& paths,
                              const std::function<void(store::Reader&)>& ask) {
    const ProgressCallback progress = status.progress(input_name(paths.at(0)));
    const std::unique_ptr<store::Reader> reader = open_inputs(paths, progress);
    reader->set_progress(progress);
    reader->with_named_damage([&] { ask(*reader); });
  };
  const auto read_one = [&read](const std::string& path, const auto& ask) { read({path}, ask); };
  const reports::Style style{.json = arguments.has("json"),
                             .width = terminal_width(STDOUT_FILENO),
                             .stream = print,
                             .read_baseline = read_one};
  const reports::Query query = report.prepare(arguments, style);
  expect_one_standard_input(arguments);
  reports::Answer answer;
  if (asks_across(report, arguments)) {
    answer = reports::why_across(arguments, style);
  } else {
    read(arguments.texts("file"), [&](store::Reader& reader) { answer = query(reader); });
  }
  print(answer.body);
  print_warnings(answer.warnings);
  if (!answer.failure.empty()) throw Error(answer.failure);
  return answer.is_breach ? kExitBreach : kExitDone;
}

}  // namespace

Command report_command(const reports::Report& report) {
  // A transaction may be spread over the files of several machines.
  const bool joins_files = report.name == "transactions" || report.name == "why";
  std::vector<Option> options{joins_files ? kJoinedFilesOption : kFileOption};
  if (report.compares) options.insert(options.begin(), kBaselineOption);
  options.insert(options.end(), report.options.begin(), report.options.end());
  options.push_back(kJsonOption);
  return {report.name, report.summary, report.examples, options,
          [&report](const Arguments& arguments) { return run(report, arguments); }};
}

}  // namespace tickline::cli
