#include <unistd.h>

#include "cli/command.hpp"
#include "cli/open_input.hpp"
#include "cli/terminal.hpp"

namespace tickline::cli {
namespace {

constexpr Option kBaselineOption{Option::Kind::kPositional, "baseline", "BASELINE",
                                 "The earlier run: a capture or a trace"};

int run(const reports::Report& report, const Arguments& arguments) {
  StatusLine status;
  const auto print = [&status](std::string_view text) {
    status.erase();
    print_result(text);
  };
  const auto read = [&status](const std::string& path,
                              const std::function<void(store::Reader&)>& ask) {
    const ProgressCallback progress = status.progress(input_name(path));
    const std::unique_ptr<store::Reader> reader = open_input(path, progress);
    reader->set_progress(progress);
    reader->with_named_damage([&] { ask(*reader); });
  };
  const reports::Query query = report.prepare(arguments, {.json = arguments.has("json"),
                                                          .width = terminal_width(STDOUT_FILENO),
                                                          .stream = print,
                                                          .read_baseline = read});
  expect_one_standard_input(arguments);
  reports::Answer answer;
  read(arguments.text("file").value_or(""), [&](store::Reader& reader) { answer = query(reader); });
  print(answer.body);
  print_warnings(answer.warnings);
  if (!answer.failure.empty()) throw Error(answer.failure);
  return answer.is_breach ? kExitBreach : kExitDone;
}

}  // namespace

Command report_command(const reports::Report& report) {
  std::vector<Option> options{kFileOption};
  if (report.compares) options.insert(options.begin(), kBaselineOption);
  options.insert(options.end(), report.options.begin(), report.options.end());
  options.push_back(kJsonOption);
  return {report.name, report.summary, report.examples, options,
          [&report](const Arguments& arguments) { return run(report, arguments); }};
}

}  // namespace tickline::cli
