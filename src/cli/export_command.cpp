#include "cli/export_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "analysis/common/caveats.hpp"
#include "cli/export_output.hpp"
#include "cli/open_input.hpp"
#include "cli/progress_line.hpp"
#include "cli/terminal.hpp"
#include "formats/export/export.hpp"
#include "reports/common_options.hpp"
#include "reports/export/export.hpp"
#include "reports/text/units.hpp"

namespace tickline::cli {
namespace {

using reports::UsageError;

// A request is gathered in memory.
constexpr std::int64_t kMaxRequestBytes = 64 << 20;

enum class Format { kChrome, kOtlp, kCsv, kSqlite, kFolded };

struct ExportRequest {
  Format format{};
  std::string table;
  bool with_zones = false;
  std::size_t request_bytes = 0;
  bool per_thread = false;
};

std::string table_of(const Arguments& arguments) {
  const std::vector<std::string> names = reports::event_table_names();
  std::string table = arguments.text("table").value_or(names.front());
  if (std::ranges::find(names, table) != names.end()) return table;
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "one of " : ", ") + name;
  arguments.reject("table", list);
}

ExportRequest parse(const Arguments& arguments) {
  if (!arguments.has("format")) {
    throw UsageError("--format is missing: give chrome, otlp, csv, sqlite or folded");
  }
  const auto format = arguments.choice<Format>("format", {{"chrome", Format::kChrome},
                                                          {"otlp", Format::kOtlp},
                                                          {"csv", Format::kCsv},
                                                          {"sqlite", Format::kSqlite},
                                                          {"folded", Format::kFolded}});
  const auto only_for = [&](std::string_view option, std::string_view word) {
    if (arguments.has(option) && arguments.text("format") != word) {
      throw UsageError(fmt::format("--{} goes only with --format {}", option, word));
    }
  };
  only_for("table", "csv");
  only_for("with-zones", "otlp");
  only_for("request-size", "otlp");
  only_for("per-thread", "folded");
  const std::optional<std::int64_t> request_bytes = arguments.size_bytes("request-size");
  if (request_bytes && (*request_bytes <= 0 || *request_bytes > kMaxRequestBytes)) {
    arguments.reject("request-size", "a size from 1 to 64MiB");
  }
  return {format, table_of(arguments), arguments.has("with-zones"),
          static_cast<std::size_t>(request_bytes.value_or(0)), arguments.has("per-thread")};
}

// Returns what it wrote, in words.
std::string write(const ExportRequest& request, store::ExportJob& job, const ExportOutput& output,
                  const std::vector<Warning>& caveats) {
  const auto count = [&job](std::string_view one, std::string_view many) {
    return reports::format_count(job.item_count(), one, many);
  };
  switch (request.format) {
    case Format::kChrome:
      formats::export_chrome(job);
      return count("event", "events");
    case Format::kOtlp:
      formats::export_otlp(job, {request.with_zones, request.request_bytes, caveats});
      return count("span", "spans");
    case Format::kCsv:
      reports::export_csv(job, request.table);
      return count("row", "rows") + " of " + request.table;
    case Format::kSqlite:
      reports::export_sqlite(job, output.working_path(), output.name(), caveats);
      return count("row", "rows");
    case Format::kFolded:
      reports::export_folded(job, request.per_thread);
      break;
  }
  return count("call path", "call paths");
}

int run(const Arguments& arguments) {
  const ExportRequest request = parse(arguments);
  const TimeRange range = reports::SelectionRequest(arguments).range();
  const std::string input = arguments.texts("file").at(0);
  const std::string path = arguments.text("output").value_or("");
  if (path.empty()) throw UsageError("-o OUT is missing; - is standard output");
  std::error_code missing;
  if (input != "-" && path != "-" && std::filesystem::equivalent(input, path, missing)) {
    throw Error(input + ": is both the input and the output");
  }
  ExportOutput output(path, arguments.has("force"));
  if (request.format == Format::kSqlite && output.is_stream()) {
    throw UsageError(output.name() + ": a database can be written only to a file");
  }

  std::optional<ProgressLine> line(std::vector{input});
  const ProgressCallback progress = line->callback();
  const std::unique_ptr<store::Reader> reader = open_input(input, progress);
  output.open();
  const auto pass_on = [&](std::string_view text) { output.write(text); };
  store::ExportJob job(*reader, range, pass_on, progress);
  // Until the first item, the reader knows best how far the work is.
  reader->set_progress([&](std::string_view stage, double share_done) {
    if (job.item_count() == 0) progress(stage, share_done);
  });
  std::vector<Warning> caveats;
  const std::string written = reader->with_named_damage([&] {
    caveats = analysis::caveats(*reader, {range});
    return write(request, job, output, caveats);
  });
  job.flush();
  line->set_stage("finishing");
  output.finish(request.format == Format::kSqlite);

  line.reset();
  const Nanos duration_ns = reader->info().duration_ns;
  job.warn(
      "empty_export",
      range.covers(0, duration_ns)
          ? "The capture has nothing that this export holds"
          : fmt::format("Nothing that this export holds starts in the range; the capture lasts {}",
                        reports::format_duration(duration_ns)),
      job.item_count() == 0 ? 1 : 0);
  print_warnings(caveats);
  print_warnings(job.warnings());
  if (!output.is_stream()) print_note(fmt::format("wrote {}: {}", output.name(), written));
  return kExitDone;
}

}  // namespace

Command export_command() {
  using Kind = Option::Kind;
  return {"export",
          "Write a capture, or a range of it, in a format that other tools read",
          "  tickline export game.tickline --format chrome --from 2s --to 3s -o hitch.json\n"
          "  tickline export app.tickline --format otlp -o traces.json\n"
          "  tickline export game.tickline --format csv --table frames -o frames.csv\n"
          "  tickline export game.tickline --format sqlite -o rows.db\n"
          "  tickline export game.tickline --format folded -o - | flamegraph.pl > game.svg",
          {kFileOption,
           {Kind::kValue, "format", "FORMAT", "chrome, otlp, csv, sqlite or folded"},
           {Kind::kValue, "output", "OUT", "The file to write; - is standard output", 'o'},
           reports::kFromOption,
           reports::kToOption,
           {Kind::kValue, "table", "NAME", "csv: this table of `tickline sql`, in place of zones"},
           {Kind::kFlag, "with-zones", "", "otlp: zones too, even if there are transactions"},
           {Kind::kValue, "request-size", "SIZE",
            "otlp: a request of about this size on each line, in place of one for all"},
           {Kind::kFlag, "per-thread", "", "folded: start each stack with its thread's name"},
           kForceOption},
          run};
}

}  // namespace tickline::cli
