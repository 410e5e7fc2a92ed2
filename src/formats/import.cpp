#include "formats/import.hpp"

#include <array>
#include <optional>
#include <string_view>

#include "formats/chrome/importer.hpp"
#include "formats/go/importer.hpp"
#include "formats/input/input.hpp"
#include "formats/join/contents.hpp"
#include "formats/perfetto/importer.hpp"
#include "formats/spans/importer.hpp"
#include "record/remote/spool_import.hpp"

namespace tickline::formats {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  std::string_view what;
};

// Files that are often mistaken for a trace that can be imported.
constexpr std::array kForeignSignatures{
    Signature{"SQLite format 3\0"sv, "a capture or another SQLite database"},
    Signature{"PERFILE2", "a perf.data file"},
    Signature{"PK\x03\x04", "a zip archive (unpack it first)"},
    Signature{"BZh", "compressed with bzip2 (unpack it first)"},
    Signature{"\xfd\x37zXZ", "compressed with xz (unpack it first)"},
    Signature{"\177ELF", "a program"},
    Signature{"<", "HTML or XML"},
};

constexpr std::size_t kSniffedBytes = 64U << 10;

}  // namespace

void import_trace(const std::string& path, Sink& sink, const ProgressCallback& progress) {
  Input input(path);
  import_trace(input, sink, progress);
}

void import_trace(Input& input, Sink& sink, const ProgressCallback& progress, Wanted wanted) {
  const ProgressCallback report = progress ? progress : [](std::string_view, double) {};
  record::ClockNetwork clocks(sink);
  TraceImport traces(sink, clocks);
  std::optional<KeptContents> spool;
  if (is_spool(input)) {
    spool.emplace(input);
    traces.add_spool(input.name(), [&] { return spool->open(); });
  } else {
    traces.read(input, report, wanted);
  }
  traces.finish(report);
  clocks.settle();
}

bool is_spool(Input& input) {
  return record::is_spool(input.peek(record::kSpoolSniffBytes).substr(0, record::kSpoolSniffBytes));
}

struct TraceImport::State {
  Sink& sink;
  record::ClockNetwork& clocks;
  spans::Importer spans{sink, clocks};
  record::SpoolImport spools;
};

TraceImport::TraceImport(Sink& sink, record::ClockNetwork& clocks)
    : state_(new State{sink, clocks}) {}

TraceImport::~TraceImport() = default;

void TraceImport::add_spool(std::string name, std::function<std::unique_ptr<Input>()> open) {
  state_->spools.add(std::move(name), [open = std::move(open)]() -> record::SpoolImport::Read {
    return [input = std::shared_ptr(open())](char* buffer, std::size_t capacity_bytes) {
      return read_some(*input, {buffer, capacity_bytes});
    };
  });
}

std::vector<std::string> TraceImport::finish(const ProgressCallback& progress) {
  std::vector<std::string> repeated =
      state_->spools.read(state_->sink, state_->clocks, [&](std::size_t done, std::size_t total) {
        progress("reading spools", static_cast<double>(done) / static_cast<double>(total));
      });
  state_->spans.finish(progress);
  return repeated;
}

void TraceImport::read(Input& input, const ProgressCallback& progress, Wanted wanted) {
  Sink& sink = state_->sink;
  if (input.peek(go::kMagic.size()).starts_with(go::kMagic)) {
    go::import_events(input, sink, progress, wanted);
    return;
  }
  if (perfetto::is_trace(input.peek(kSniffedBytes).substr(0, kSniffedBytes))) {
    perfetto::import_events(input, sink, progress);
    return;
  }
  input.decode_as_text();
  const std::string_view head = input.peek(kSniffedBytes);
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos && head.size() < kSniffedBytes) {
    input.refuse(input.damage().empty() ? "the file is empty" : "nothing can be read");
  }
  if (spans::is_span_json(head)) {
    state_->spans.read(input, progress);
    return;
  }
  if (first == std::string_view::npos || head[first] == '[' || head[first] == '{') {
    chrome::import_events(input, sink, progress);
    return;
  }
  for (const Signature& signature : kForeignSignatures) {
    if (head.starts_with(signature.start)) {
      input.refuse("not a supported trace: it is " + std::string(signature.what));
    }
  }
  input.refuse(
      "not a supported trace: it is no capture, spool, Go or Perfetto trace, and the JSON of "
      "Chrome, OTLP or Jaeger would have '[' or '{' at byte " +
      std::to_string(input.offset() + first));
}

}  // namespace tickline::formats
