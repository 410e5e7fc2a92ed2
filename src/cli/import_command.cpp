#include <fmt/core.h>

#include <filesystem>

#include "analysis/common/caveats.hpp"
#include "cli/command.hpp"
#include "cli/open_input.hpp"
#include "cli/temporary_path.hpp"
#include "cli/terminal.hpp"
#include "formats/import.hpp"
#include "reports/text/units.hpp"
#include "store/read/open_capture.hpp"
#include "store/writer.hpp"

namespace tickline::cli {
namespace {

void check_input(const std::string& trace, const std::string& output) {
  std::error_code missing;
  if (std::filesystem::equivalent(trace, output, missing)) {
    throw Error(trace + ": is both an input and the output");
  }
  if (!store::is_sqlite_file(trace)) return;
  store::open_capture(trace, trace);
  throw Error(trace + ": is a capture already, which every command reads as it is");
}

void print_summary(const std::string& output) {
  using reports::format_count;
  store::Reader reader(output);
  const store::CaptureInfo& info = reader.info();
  print_warnings(analysis::caveats(reader, {}));
  print_note(fmt::format(
      "wrote {}: {}, {} and {} in {}", output, format_count(info.zones, "zone", "zones"),
      format_count(info.spans, "span", "spans"), format_count(info.messages, "message", "messages"),
      reports::format_duration(info.duration_ns)));
}

int run(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.text("output");
  if (!output) throw reports::UsageError("-o FILE is missing");
  const std::vector<std::string> traces = arguments.texts("trace");
  for (const std::string& trace : traces) check_input(trace, *output);

  const auto writer =
      store::Writer::create(*output, {store::WriteMode::kAtomic, arguments.has("force")});
  const TemporaryPath partial(writer->working_path());
  for (const std::string& trace : traces) {
    StatusLine status;
    formats::import_trace(trace, *writer, status.progress(input_name(trace)));
  }
  writer->finish();
  print_summary(*output);
  return kExitDone;
}

}  // namespace

Command import_command() {
  return {"import",
          "Turn trace files into a capture, which then opens at once",
          "  tickline import trace.json.gz -o trace.tickline\n"
          "  tickline import build/*.json -o build.tickline --force\n"
          "  ssh device cat trace.json | tickline import - -o device.tickline",
          {{Option::Kind::kPositionals, "trace", "TRACE",
            "Chrome trace JSON or a Go execution trace, also gzip or zstd; - is standard input"},
           {Option::Kind::kValue, "output", "FILE", "The capture to write", 'o'},
           kForceOption},
          run};
}

}  // namespace tickline::cli
