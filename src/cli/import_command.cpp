#include <fmt/core.h>

#include <filesystem>

#include "analysis/common/caveats.hpp"
#include "cli/command.hpp"
#include "cli/open_input.hpp"
#include "cli/progress_line.hpp"
#include "cli/terminal.hpp"
#include "reports/text/units.hpp"
#include "store/writer.hpp"

namespace tickline::cli {
namespace {

void check_input(const std::string& trace, const std::string& output) {
  std::error_code missing;
  if (std::filesystem::equivalent(trace, output, missing)) {
    throw Error(trace + ": is both an input and the output");
  }
}

void print_summary(const std::string& output, std::size_t file_count) {
  using reports::format_count;
  store::Reader reader(output);
  const store::CaptureInfo& info = reader.info();
  const std::string from = file_count > 1 ? fmt::format(" from {} files", file_count) : "";
  print_warnings(analysis::caveats(reader, {}));
  print_note(fmt::format("wrote {}{}: {}, {} and {} that cover {}", output, from,
                         format_count(info.zones, "zone", "zones"),
                         format_count(info.spans, "span", "spans"),
                         format_count(info.messages, "message", "messages"),
                         reports::format_duration(info.duration_ns)));
}

std::size_t join(const std::vector<std::string>& paths, store::Writer& writer,
                 const std::string& output, bool keep_going) {
  ProgressLine progress(paths);
  const auto print_unreadable = [](std::string_view trouble) {
    print_note(fmt::format("left out {}", trouble));
  };
  try {
    const std::size_t file_count = join_inputs(paths, writer,
                                               {.keep_going = keep_going,
                                                .outputs = {output, writer.working_path()},
                                                .progress = progress.callback(),
                                                .on_unreadable = print_unreadable});
    progress.callback(output)("finishing", -1);
    writer.finish();
    return file_count;
  } catch (const formats::UnreadableFile& error) {
    throw Error(fmt::format("{}; --keep-going leaves such files out", error.what()));
  }
}

int run(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.text("output");
  if (!output) throw reports::UsageError("-o FILE is missing");
  const std::vector<std::string> traces = arguments.texts("trace");
  for (const std::string& trace : traces) check_input(trace, *output);

  const auto writer =
      store::Writer::create(*output, {store::WriteMode::kAtomic, arguments.has("force")});
  const std::size_t file_count = join(traces, *writer, *output, arguments.has("keep-going"));
  print_summary(*output, file_count);
  return kExitDone;
}

}  // namespace

Command import_command() {
  return {"import",
          "Join traces, spools and captures into one capture, which then opens at once",
          "  tickline import trace.json.gz -o trace.tickline\n"
          "  tickline import build/*.json -o build.tickline --force\n"
          "  tickline import server.tickline uploads/ -o all.tickline\n"
          "  ssh device cat trace.json | tickline import - -o device.tickline",
          {{Option::Kind::kPositionals, "trace", "TRACE",
            "A Chrome, Perfetto, Go, OTLP or Jaeger trace, a spool, a capture, or a folder of "
            "them; also "
            "gzip or zstd; - is standard input"},
           {Option::Kind::kValue, "output", "FILE", "The capture to write", 'o'},
           {Option::Kind::kFlag, "keep-going", "",
            "Leave out the files that cannot be read, with a warning"},
           kForceOption},
          run};
}

}  // namespace tickline::cli
