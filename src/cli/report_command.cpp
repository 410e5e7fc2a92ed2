#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "analysis/flight/triggers.hpp"
#include "cli/command.hpp"
#include "cli/open_input.hpp"
#include "cli/progress_line.hpp"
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

reports::Answer ask(const reports::Report& report, const Arguments& arguments) {
  const std::vector<std::string> files = arguments.texts("file");
  std::optional<ProgressLine> line;
  const formats::Wanted wanted{.thread_states = report.name != "mmu"};
  const auto read = [&line, wanted](const std::vector<std::string>& paths,
                                    const std::function<void(store::Reader&)>& use) {
    const ProgressCallback progress = line.value().callback(inputs_name(paths));
    const std::unique_ptr<store::Reader> reader = open_inputs(paths, progress, wanted);
    reader->set_progress(progress);
    progress("reading", -1);
    reader->with_named_damage([&] { use(*reader); });
  };
  const auto read_one = [&read](const std::string& path, const auto& use) { read({path}, use); };
  const auto stream = [](std::string_view text) {
    print_piece(STDOUT_FILENO, text, "standard output");
  };
  const reports::Style style{.json = arguments.has("json"),
                             .width = terminal_width(STDOUT_FILENO),
                             .stream = stream,
                             .read_baseline = read_one};
  const reports::Query query = report.prepare(arguments, style);
  expect_one_standard_input(arguments);
  line.emplace(files);
  if (asks_across(report, arguments)) return reports::why_across(arguments, style);
  reports::Answer answer;
  read(files, [&](store::Reader& reader) { answer = query(reader); });
  return answer;
}

int run(const reports::Report& report, const Arguments& arguments) {
  const reports::Answer answer = ask(report, arguments);
  print_result(answer.body);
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
