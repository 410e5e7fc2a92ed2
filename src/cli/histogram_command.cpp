#include <algorithm>
#include <filesystem>

#include "cli/command.hpp"
#include "cli/open_input.hpp"
#include "cli/progress_line.hpp"
#include "cli/terminal.hpp"
#include "reports/cycles/cycle_reports.hpp"

namespace tickline::cli {
namespace {

// Also a faulty one, so that its error tells what is wrong with it.
bool is_histogram_string(const std::string& source) {
  std::error_code missing;
  const std::size_t digits = source.find_first_not_of("0123456789");
  const bool has_version = digits > 0 && digits != std::string::npos && source[digits] == ',';
  return (has_version || source.find(",{") != std::string::npos) &&
         !std::filesystem::exists(source, missing);
}

template <typename Sum>
reports::Answer read_all(const std::vector<std::string>& paths, const Sum& sum) {
  ProgressLine progress(paths.empty() ? "" : inputs_name(paths), "reading");
  // Fitting the bins takes a reading of its own, for which a trace is not imported again.
  std::vector<std::unique_ptr<InputCapture>> inputs;
  inputs.reserve(paths.size());
  for (const std::string& path : paths)
    inputs.push_back(std::make_unique<InputCapture>(path, progress.callback(input_name(path))));
  return sum([&](const std::function<void(store::Reader&)>& read) {
    for (std::size_t at = 0; at < paths.size(); ++at) {
      store::Reader reader(inputs[at]->path(), input_name(paths[at]));
      reader.set_progress(progress.callback(input_name(paths[at])));
      try {
        reader.with_named_damage([&] { read(reader); });
      } catch (const RequestError& error) {
        throw Error(input_name(paths[at]) + ": " + error.what());
      }
    }
  });
}

int run(const Arguments& arguments) {
  std::vector<std::string> strings;
  std::vector<std::string> paths;
  for (const std::string& source : arguments.texts("source"))
    (is_histogram_string(source) ? strings : paths).push_back(source);
  if (std::ranges::count(paths, "-") > 1) throw reports::UsageError("only one source can be -");
  const auto sum = reports::prepare_histogram(arguments, {.json = arguments.has("json")}, strings,
                                              !paths.empty());
  const reports::Answer answer = read_all(paths, sum);
  print_result(answer.body);
  print_warnings(answer.warnings);
  return kExitDone;
}

}  // namespace

Command histogram_command() {
  const reports::Report report = reports::histogram_report();
  std::vector<Option> options{{Option::Kind::kPositionals, "source", "SOURCE",
                               "A capture, a trace, or a histogram's string"}};
  options.insert(options.end(), report.options.begin(), report.options.end());
  options.push_back(kJsonOption);
  return {report.name, report.summary, report.examples, options, run};
}

}  // namespace tickline::cli
