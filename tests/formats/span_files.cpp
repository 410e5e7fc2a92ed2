#include "span_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/spans/importer.hpp"
#include "model/step_words.hpp"
#include "record/clocks/clock_network.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {

std::string otlp_span(std::string_view name, std::string_view id, std::string_view parent,
                      Nanos start_ns, Nanos end_ns, std::string_view more) {
  return fmt::format(R"({{"traceId":"a","spanId":"{}","parentSpanId":"{}","name":"{}",)"
                     R"("startTimeUnixNano":"{}","endTimeUnixNano":"{}"{}}})",
                     id, parent, name, kEpochNs + start_ns, kEpochNs + end_ns, more);
}

std::string otlp_attribute(std::string_view key, std::string_view type, std::string_view value) {
  return fmt::format(R"({{"key":"{}","value":{{"{}":{}}}}})", key, type, value);
}

std::string otlp_resource(std::string_view service) {
  return R"({"attributes":[)" +
         otlp_attribute("service.name", "stringValue", fmt::format("\"{}\"", service)) + "]}";
}

std::string otlp_group(std::string_view service, const Lines& spans) {
  return R"({"resource":)" + otlp_resource(service) + R"(,"scopeSpans":[{"scope":{},"spans":[)" +
         joined(spans) + "]}]}";
}

std::string otlp_request(std::string_view service, const Lines& spans) {
  return R"({"resourceSpans":[)" + otlp_group(service, spans) + "]}";
}

std::string jaeger_span(std::string_view name, std::string_view id, std::int64_t start_us,
                        std::int64_t duration_us, std::string_view more) {
  return fmt::format(R"({{"traceID":"a","spanID":"{}","operationName":"{}","startTime":{},)"
                     R"("duration":{}{},"processID":"p1"}})",
                     id, name, kEpochNs / 1000 + start_us, duration_us, more);
}

std::string jaeger_trace(std::string_view service, const Lines& spans) {
  return fmt::format(
      R"({{"traceID":"a","spans":[{}],"processes":{{"p1":{{"serviceName":"{}","tags":[]}}}}}})",
      joined(spans), service);
}

std::string jaeger_reply(const Lines& traces) {
  return R"({"data":[)" + joined(traces) + R"(],"total":0,"errors":null})";
}

std::string joined(const Lines& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? "" : separator).append(part);
  return text;
}

MemorySink import_span_files(const Lines& texts) {
  const TempFolder folder;
  const ProgressCallback progress = [](std::string_view, double) {};
  MemorySink sink;
  record::ClockNetwork clocks(sink);
  formats::spans::Importer importer(sink, clocks);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    formats::Input input(folder.write("file" + std::to_string(i), texts[i]));
    input.decode_as_text();
    importer.read(input, progress);
  }
  importer.finish(progress);
  clocks.settle();
  return sink;
}

std::string service_of(const MemorySink& sink, const Step& step) {
  return sink.processes[raw(sink.tracks[raw(step.track)].process)].name;
}

std::string name_of(const MemorySink& sink, const Step& step) {
  return sink.sites[raw(step.site)].name;
}

Lines steps_of(const MemorySink& sink) {
  Lines lines;
  for (const Step& step : sink.steps) {
    std::string line = fmt::format("{}:{} {}+{}", service_of(sink, step), name_of(sink, step),
                                   step.start_ns - kEpochNs, step.end_ns - step.start_ns);
    if (step.parent != 0) {
      const auto parent = std::ranges::find_if(sink.steps, [&](const Step& other) {
        return other.trace == step.trace && other.id == step.parent;
      });
      line += " <" + (parent == sink.steps.end() ? "?" : name_of(sink, *parent));
    }
    if (step.kind != StepKind::kWork) line.append(" ").append(kind_name(step.kind));
    if (step.category != Category::kApp) line.append(" ").append(category_name(step.category));
    if (step.awaited == Awaited::kNo) line += " unawaited";
    if (step.has_error) line += " error";
    if (!step.finished) line += " unfinished";
    lines.push_back(line);
  }
  return lines;
}

}  // namespace tickline::test
