#include <unistd.h>

#include "cli/command.hpp"
#include "cli/open_input.hpp"
#include "cli/terminal.hpp"

namespace tickline::cli {
namespace {

int run(const reports::Report& report, const Arguments& arguments) {
  StatusLine status;
  const auto print = [&status](std::string_view text) {
    status.erase();
    print_result(text);
  };
  const reports::Query query = report.prepare(
      arguments,
      {.json = arguments.has("json"), .width = terminal_width(STDOUT_FILENO), .stream = print});
  const std::string path = arguments.text("file").value_or("");
  const ProgressCallback progress = status.progress(input_name(path));
  const std::unique_ptr<store::Reader> reader = open_input(path, progress);
  reader->set_progress(progress);
  const reports::Answer answer = reader->with_named_damage([&] { return query(*reader); });
  print(answer.body);
  print_warnings(answer.warnings);
  return kExitDone;
}

}  // namespace

Command report_command(const reports::Report& report) {
  std::vector<Option> options{kFileOption};
  options.insert(options.end(), report.options.begin(), report.options.end());
  options.push_back(kJsonOption);
  return {report.name, report.summary, report.examples, options,
          [&report](const Arguments& arguments) { return run(report, arguments); }};
}

}  // namespace tickline::cli
