#include "cli/recording/attach_options.hpp"

#include <algorithm>
#include <cctype>
#include <limits>

#include "record/attach/process_facts.hpp"

namespace tickline::cli {

std::vector<Option> attach_options() {
  return {{Option::Kind::kValue, "attach", "PID",
           "Record a running program of yours that has allowed it, until Ctrl-C"},
          {Option::Kind::kValue, "duration", "TIME", "With --attach: stop after this long"}};
}

std::optional<record::AttachOptions> to_attach_options(const Arguments& arguments) {
  const std::optional<std::int64_t> pid = arguments.count("attach");
  if (!pid) {
    if (arguments.has("duration")) throw reports::UsageError("--duration needs --attach PID");
    return std::nullopt;
  }
  if (*pid < 1 || *pid > std::numeric_limits<pid_t>::max())
    arguments.reject("attach", "the id of a process");
  if (arguments.has("command")) throw reports::UsageError("--attach takes no COMMAND");
  if (arguments.has("auto"))
    throw reports::UsageError("--auto needs a COMMAND: it cannot reach into a running program");
  if (arguments.has("buffer")) {
    throw reports::UsageError(
        "--buffer needs a COMMAND: a running program has the size of its TICKLINE_BUFFER");
  }
  const std::optional<Nanos> duration_ns = arguments.duration("duration");
  if (duration_ns.value_or(1) <= 0) arguments.reject("duration", "a duration above 0");
  return record::AttachOptions{static_cast<pid_t>(*pid), duration_ns};
}

// A process can give itself any name.
std::string attached_program(const record::AttachOptions& options) {
  std::string name = record::process_facts(options.pid).value_or(record::ProcessFacts{}).name;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return name.empty() || name[0] == '-' ? "attached" : name;
}

}  // namespace tickline::cli
