#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "reports/arguments.hpp"
#include "reports/report.hpp"

namespace tickline::cli {

using reports::Arguments;
using reports::Option;

inline constexpr int kExitDone = 0;
inline constexpr int kExitBreach = 1;
inline constexpr int kExitBadInput = 2;

inline constexpr Option kFileOption{Option::Kind::kPositional, "file", "FILE",
                                    "A capture or a trace, also gzip or zstd; - is standard input"};
inline constexpr Option kForceOption{Option::Kind::kFlag, "force", "",
                                     "Replace the output if it exists"};
inline constexpr Option kJsonOption{Option::Kind::kFlag, "json", "", "Print JSON"};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;
  std::vector<Option> options;
  // Returns the exit status. An Error that it throws becomes one line and kExitBadInput.
  std::function<int(const Arguments& arguments)> run;
  // The positionals are another program's command line, so options end at the first of them.
  bool runs_a_program = false;
};

Command record_command();
Command import_command();
Command view_command();
Command train_command();
// Unlike its report, it takes any number of captures and histogram strings.
Command histogram_command();

Command report_command(const reports::Report& report);
// These do more than their reports. The first two deal with a running recording, and `check` also
// tells its JUnit file why it failed.
Command top_command(const reports::Report& report);
Command groups_command(const reports::Report& report);
Command check_command(const reports::Report& report);

// Parses the command line and runs the command that it names.
int dispatch(const std::vector<Command>& commands, std::vector<std::string> words);

}  // namespace tickline::cli
