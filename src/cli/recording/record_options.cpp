#include "cli/recording/record_options.hpp"

#include <fmt/core.h>

#include <fstream>
#include <utility>

#include "cli/group_options.hpp"
#include "cli/recording/attach_options.hpp"
#include "cli/recording/auto_options.hpp"
#include "cli/recording/flight_options.hpp"
#include "cli/view/view_options.hpp"
#include "record/local/address_space.hpp"

namespace tickline::cli {
namespace {

// Never from the command line, which every user of the machine can read.
std::string token(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("token-file");
  const char* variable = std::getenv("TICKLINE_TOKEN");
  if (!path) return variable != nullptr ? variable : "";
  std::ifstream file(*path);
  if (!file) throw_system_error(*path);
  std::string line;
  std::getline(file, line);
  if (line.ends_with('\r')) line.pop_back();
  if (line.empty()) throw RequestError(*path + ": its first line holds no token");
  return line;
}

struct ListenAddresses {
  std::optional<std::string> for_programs;
  std::optional<std::string> for_viewer;
};

// The viewer's has no port, and that for programs always has one.
ListenAddresses listen_addresses(const Arguments& arguments) {
  ListenAddresses addresses;
  for (const std::string& text : arguments.texts("listen")) {
    const bool is_for_viewer = arguments.has("view") && server::Address::parse(text);
    if (std::exchange(is_for_viewer ? addresses.for_viewer : addresses.for_programs, text))
      throw reports::UsageError("--listen takes one address for programs, and one for --view");
  }
  return addresses;
}

}  // namespace

std::vector<Option> record_options() {
  std::vector<Option> options{
      {Option::Kind::kPositionals, "command", "COMMAND",
       "The program and its arguments; optional with --listen or --attach"},
      {Option::Kind::kValue, "output", "FILE",
       "The capture to write (default: PROGRAM.tickline, numbered if that exists)", 'o'},
      kForceOption,
      {Option::Kind::kFlag, "lossless", "",
       "Make the program wait when its buffer is full, instead of dropping events"},
      {Option::Kind::kValue, "buffer", "SIZE",
       "The buffer of each process (default: 64MiB, less under ulimit -v)"},
      kEnableOption,
      kDisableOption,
      {Option::Kind::kFlag, "sample", "",
       "Sample call stacks and page faults, also where there are no zones"},
      {Option::Kind::kValue, "sample-rate", "HZ",
       "Sample this often in a second of running (default: 997)"},
      {Option::Kind::kFlag, "no-switches", "", "Do not record context switches"},
      {Option::Kind::kValues, "listen", "ADDR",
       "Take programs that have TICKLINE_CONNECT at HOST:PORT, where port 0 picks one; with "
       "--view, an IP address without a port is the viewer's"},
      {Option::Kind::kValue, "token-file", "FILE",
       "The secret that they must have (default: TICKLINE_TOKEN); needed beyond loopback"},
      {Option::Kind::kValue, "rotate-size", "SIZE", "Start a new capture when it is this large"},
      {Option::Kind::kValue, "rotate-every", "TIME", "Start a new capture when it is this old"},
      {Option::Kind::kFlag, "quiet", "", "Show no progress line", 'q'},
      {Option::Kind::kFlag, "view", "", "Follow the recording in the viewer"}};
  for (const Option& option : view_options()) {
    if (option.name != "listen") options.push_back(option);
  }
  for (const Option& option : flight_options()) options.push_back(option);
  for (const Option& option : attach_options()) options.push_back(option);
  for (const Option& option : auto_options()) options.push_back(option);
  return options;
}

std::uint64_t buffer_bytes(const Arguments& arguments) {
  const std::uint64_t bytes =
      arguments.size_bytes("buffer").value_or(record::default_buffer_bytes());
  if (bytes < kTlMinBufferBytes || bytes > kTlMaxBufferBytes) {
    arguments.reject("buffer", "a size from 256KiB to 8GiB");
  }
  return bytes;
}

record::KernelOptions kernel_options(const Arguments& arguments) {
  const std::int64_t rate_hz =
      arguments.count("sample-rate").value_or(record::kDefaultSampleRateHz);
  if (rate_hz < 1 || rate_hz > record::kMaxSampleRateHz) {
    arguments.reject("sample-rate", "a number of samples a second, from 1 to 10000");
  }
  const bool takes_samples = arguments.has("sample") || arguments.has("sample-rate");
  return {!arguments.has("no-switches"), takes_samples ? rate_hz : 0};
}

std::optional<record::ListenOptions> listen_options(const Arguments& arguments) {
  const std::optional<std::string> address = listen_addresses(arguments).for_programs;
  if (!address) return std::nullopt;
  return record::ListenOptions{*address, token(arguments)};
}

std::optional<std::string> viewer_address(const Arguments& arguments) {
  return listen_addresses(arguments).for_viewer;
}

Rotation rotation(const Arguments& arguments) {
  const Rotation rotation{arguments.size_bytes("rotate-size"), arguments.duration("rotate-every")};
  if (rotation.size_bytes.value_or(INT64_MAX) < 1 << 20)
    arguments.reject("rotate-size", "a size of 1MiB or more");
  if (rotation.period_ns.value_or(INT64_MAX) < 1'000'000'000)
    arguments.reject("rotate-every", "a duration of 1s or more");
  return rotation;
}

void check_record_options(const Arguments& arguments) {
  const auto needs = [&](std::string_view option, std::string_view other, std::string_view words) {
    if (arguments.has(option) && !arguments.has(other))
      throw reports::UsageError(fmt::format("--{} needs {}", option, words));
  };
  const bool listens = listen_addresses(arguments).for_programs.has_value();
  if (!to_attach_options(arguments)) {
    if (!arguments.has("command") && !listens) throw reports::UsageError("COMMAND is missing");
    for (const char* option : {"auto", "lossless", "buffer", "sample", "sample-rate"})
      needs(option, "command", "a COMMAND: it does not reach programs that connect");
  }
  if (arguments.has("token-file") && !listens)
    throw reports::UsageError("--token-file needs --listen HOST:PORT");
  if (listens) needs("token", "view", "--view; programs get theirs checked by --token-file");
  for (const Option& option : view_options()) {
    if (option.name != "listen") needs(option.name, "view", "--view");
  }
  if (arguments.has("view") && rotation(arguments).is_on())
    throw reports::UsageError("--view cannot follow a capture that rotates");
}

}  // namespace tickline::cli
