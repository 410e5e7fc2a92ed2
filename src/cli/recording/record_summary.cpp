#include "cli/recording/record_summary.hpp"

#include <fmt/core.h>

#include <cstring>
#include <filesystem>

#include "analysis/common/caveats.hpp"
#include "cli/terminal.hpp"
#include "reports/text/units.hpp"
#include "store/read/traces.hpp"

namespace tickline::cli {

using reports::format_count;
using reports::format_duration;
using reports::format_size;

std::string progress_line(const record::RecordProgress& progress) {
  std::string line = fmt::format(
      "recording {}: {}, {} of events", format_duration(progress.elapsed_ns),
      format_count(static_cast<std::int64_t>(progress.live_processes), "process", "processes"),
      format_size(static_cast<std::int64_t>(progress.event_bytes)));
  if (progress.dropped_events != 0) {
    line += fmt::format(", {} dropped",
                        format_count(static_cast<std::int64_t>(progress.dropped_events)));
  }
  return line;
}

void print_earlier_parts(const RecordOutput& capture) {
  const std::vector<std::string>& parts = capture.earlier_parts();
  if (parts.empty()) return;
  const std::int64_t dropped = capture.earlier_dropped_events();
  print_note(fmt::format(
      "wrote {}: {}{}{}", format_count(std::ssize(parts), "earlier part", "earlier parts"),
      parts.front(), parts.size() > 1 ? " to " + parts.back() : "",
      dropped != 0 ? fmt::format(", with {} dropped", format_count(dropped, "event", "events"))
                   : ""));
}

void print_summary(const std::string& output, const record::RecordResult& result, bool took_samples,
                   const std::string& address) {
  if (result.fatal_signal != 0) {
    print_note(fmt::format("the program was ended by signal {} ({})", result.fatal_signal,
                           strsignal(result.fatal_signal)));
  }
  store::Reader reader(output);
  const store::CaptureInfo& info = reader.info();
  print_warnings(analysis::caveats(reader, {}));
  if (result.processes == 0 && info.stack_samples == 0) {
    if (took_samples) {
      return print_note(
          fmt::format("the program ran too briefly to be sampled, so {} is empty", output));
    }
    if (!address.empty()) {
      return print_note(
          fmt::format("no program came with TICKLINE_CONNECT={}, so {} is empty", address, output));
    }
    print_note(fmt::format("nothing was instrumented, so {} is empty", output));
    print_note(
        "include <tickline/tickline.hpp>, add TL_ZONE(\"name\"); to the code, link libtickline.a "
        "and build without TICKLINE_DISABLE; a launcher must pass on TICKLINE_RECORDER. --auto "
        "takes a dynamically linked program as it is");
    return;
  }
  if (result.why_no_switches) {
    print_note(fmt::format("no context switches were recorded: {} (--no-switches hides this)",
                           *result.why_no_switches));
  }
  const std::string samples =
      took_samples ? format_count(info.stack_samples, "sample", "samples") + ", " : "";
  const std::int64_t step_count = store::Traces(reader).step_count();
  const std::string steps =
      step_count != 0 ? format_count(step_count, "transaction step", "transaction steps") + ", "
                      : "";
  std::error_code unknown;
  print_note(fmt::format(
      "wrote {} ({}): {}{}{}, {} and {} from {} in {}", output,
      format_size(static_cast<std::int64_t>(std::filesystem::file_size(output, unknown))), samples,
      steps, format_count(info.zones, "zone", "zones"),
      format_count(info.frames, "frame", "frames"),
      format_count(info.messages, "message", "messages"),
      format_count(std::ssize(reader.catalog().processes), "process", "processes"),
      format_duration(info.duration_ns)));
}

}  // namespace tickline::cli
