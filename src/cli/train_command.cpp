
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "analysis/common/caveats.hpp"
#include "cli/command.hpp"
#include "cli/open_input.hpp"
#include "cli/progress_line.hpp"
#include "cli/terminal.hpp"
#include "model/pending_file.hpp"
#include "reports/common_options.hpp"
#include "reports/text/units.hpp"
#include "reports/train/train_output.hpp"

namespace tickline::cli {
namespace {

namespace fs = std::filesystem;

void check_output(const std::string& path, const std::vector<std::string>& inputs, bool replace) {
  std::error_code missing;
  for (const std::string& input : inputs) {
    if (fs::equivalent(input, path, missing))
      throw Error(path + ": is both an input and the output");
  }
  if (path == "-" || (fs::exists(path, missing) && !fs::is_regular_file(path, missing))) {
    throw Error(path + ": is not a regular file, so a model cannot be written there");
  }
  if (!replace) refuse_if_present(path, path);
}

analysis::train::Training train_on(const std::vector<std::string>& inputs, TimeRange range) {
  ProgressLine progress(inputs);
  const std::unique_ptr<store::Reader> reader = open_inputs(inputs, progress.callback());
  reader->set_progress(progress.callback());
  analysis::train::Training training;
  reader->with_named_damage([&] {
    auto replies = analysis::train::read_replies(*reader, range);
    progress.set_stage("training");
    training = analysis::train::train(std::move(replies));
    const std::vector<Warning> caveats = analysis::caveats(*reader, {});
    training.warnings.insert(training.warnings.end(), caveats.begin(), caveats.end());
  });
  return training;
}

int run(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.text("output");
  if (!output || output->empty()) throw reports::UsageError("-o MODEL is missing");
  const std::vector<std::string> inputs = arguments.texts("capture");
  const TimeRange range = reports::SelectionRequest(arguments).range();
  check_output(*output, inputs, arguments.has("force"));

  const analysis::train::Training training = train_on(inputs, range);
  check_output(*output, inputs, arguments.has("force"));  // Reading may have taken long.
  write_whole_file(*output, training.model, arguments.has("force"));
  if (arguments.has("json")) {
    print_result(reports::training_json(training));
    return kExitDone;
  }
  print_result(reports::training_text(training, terminal_width(STDOUT_FILENO)));
  print_warnings(training.warnings);
  print_note(
      fmt::format("wrote {}: {}", *output, reports::format_size(std::ssize(training.model))));
  return kExitDone;
}

}  // namespace

Command train_command() {
  return {"train",
          "Learn how long responses take to reach the screen, so a server can meet a deadline",
          "  tickline train week.tickline -o search.tlmodel\n"
          "  tickline train monday.tickline tuesday.tickline -o search.tlmodel --force --json",
          {{Option::Kind::kPositionals, "capture", "CAPTURE",
            "Captures or spools that together hold both the clients and the server"},
           {Option::Kind::kValue, "output", "MODEL", "The model to write", 'o'},
           reports::kFromOption,
           reports::kToOption,
           kForceOption,
           kJsonOption},
          run};
}

}  // namespace tickline::cli
