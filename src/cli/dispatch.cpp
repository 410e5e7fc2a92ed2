// The one file that includes CLI11, which is slow to compile.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace tickline::cli {
namespace {

using Kind = Option::Kind;
using reports::UsageError;

constexpr std::string_view kSummary = "Tickline: a profiler for software with deadlines";
constexpr std::string_view kExamples =
    "  tickline record -o game.tickline -- ./game --level 3\n"
    "  tickline view game.tickline\n"
    "  tickline top game.tickline\n"
    "  tickline stats game.tickline\n"
    "  tickline tree compile.json.gz --hot-path\n"
    "  tickline stats --help";

bool is_positional(const Option& option) {
  return option.kind == Kind::kPositional || option.kind == Kind::kPositionals;
}

std::string spelling(const Option& option) {
  if (option.kind == Kind::kPositional) return std::string(option.value_name);
  if (option.kind == Kind::kPositionals) return fmt::format("{}...", option.value_name);
  return fmt::format("{}--{} {}",
                     option.short_name != 0 ? fmt::format("-{}, ", option.short_name) : "",
                     option.name, option.value_name);
}

std::string overall_help(const std::vector<Command>& commands) {
  std::string text = fmt::format("{}\n\nUsage: tickline COMMAND [OPTIONS]\n\n", kSummary);
  for (const Command& command : commands) {
    text += fmt::format("  {:<14}{}\n", command.name, command.summary);
  }
  return text + fmt::format("\nExamples:\n{}\n", kExamples);
}

std::string command_help(const Command& command) {
  std::string usage = command.runs_a_program ? " --" : "";
  std::string options;
  for (const Option& option : command.options) {
    if (is_positional(option)) usage += " " + spelling(option);
    options += fmt::format("  {:<19} {}\n", spelling(option), option.help);
  }
  return fmt::format("{}\n\nUsage: tickline {} [OPTIONS]{}\n\n{}\nExamples:\n{}\n", command.summary,
                     command.name, usage, options, command.examples);
}

// Positionals bypass CLI11, which would split a word such as "[a,b]".
void assign_positionals(const Command& command, const std::vector<std::string>& words,
                        Arguments& arguments) {
  auto word = words.begin();
  for (const Option& option : command.options) {
    if (!is_positional(option)) continue;
    if (word == words.end() && command.runs_a_program) break;  // It may do without.
    if (word == words.end()) throw UsageError(fmt::format("{} is missing", option.value_name));
    do {
      arguments.add(std::string(option.name), *word++);
    } while (option.kind == Kind::kPositionals && word != words.end());
  }
  if (word != words.end()) throw UsageError(fmt::format("'{}' was not expected", *word));
}

// Where options end: at `--` or, if a program's command line follows, at its first word.
std::size_t options_end(const Command& command, const std::vector<std::string>& words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (word == "--" || (command.runs_a_program && !word.starts_with('-'))) return at;
    const auto takes_next = [&](const Option& option) {
      return option.kind != Kind::kFlag && (word == fmt::format("--{}", option.name) ||
                                            word == std::string{'-', option.short_name});
    };
    if (std::any_of(command.options.begin(), command.options.end(), takes_next)) ++at;
  }
  return words.size();
}

// Returns nothing if help was asked for.
std::optional<Arguments> parse(const Command& command, const std::vector<std::string>& words) {
  CLI::App app;
  app.allow_extras();
  std::vector<std::pair<std::string, const CLI::Option*>> declared;
  for (const Option& option : command.options) {
    if (is_positional(option)) continue;
    std::string names = fmt::format("--{}", option.name);
    if (option.short_name != 0) names += fmt::format(",-{}", option.short_name);
    CLI::Option* added = option.kind == Kind::kFlag ? app.add_flag(names)->disable_flag_override()
                                                    : app.add_option(names)->take_all();
    declared.emplace_back(option.name, added);
  }

  auto tail = words.begin() + static_cast<std::ptrdiff_t>(options_end(command, words));
  for (auto word = words.begin(); word != tail; ++word) {
    // CLI11 would take the next word for the value.
    if (word->starts_with("--") && word->find('=') == word->size() - 1) {
      throw UsageError(fmt::format("{} has no value", *word));
    }
  }
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(tail), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  Arguments arguments;
  for (const auto& [name, option] : declared) {
    for (const std::string& value : option->results()) arguments.add(name, value);
  }
  std::vector<std::string> positionals = app.remaining();
  for (const std::string& word : positionals) {
    if (word.size() > 1 && word[0] == '-') throw UsageError(fmt::format("unknown option {}", word));
  }
  if (tail != words.end() && *tail == "--") ++tail;
  positionals.insert(positionals.end(), tail, words.end());
  assign_positionals(command, positionals, arguments);
  return arguments;
}

}  // namespace

int dispatch(const std::vector<Command>& commands, std::vector<std::string> words) {
  if (words.empty()) {
    fmt::print(stderr, "{}", overall_help(commands));
    return kExitBadInput;
  }
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  const std::string& name = words[0];
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    print_result(name == "--version" ? "tickline " TICKLINE_VERSION "\n" : overall_help(commands));
    return kExitDone;
  }
  const auto command = std::find_if(commands.begin(), commands.end(),
                                    [&](const Command& known) { return known.name == name; });
  if (command == commands.end()) {
    throw Error(fmt::format("unknown command '{}' (see `tickline --help`)", name));
  }
  try {
    const std::optional<Arguments> arguments = parse(*command, {words.begin() + 1, words.end()});
    if (arguments) return command->run(*arguments);
    print_result(command_help(*command));
    return kExitDone;
  } catch (const UsageError& error) {
    throw Error(fmt::format("{} (see `tickline {} --help`)", error.what(), name));
  }
}

}  // namespace tickline::cli
