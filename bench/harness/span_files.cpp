#include "bench/harness/span_files.hpp"

#include <fmt/format.h>
#include <fmt/os.h>

#include <array>
#include <random>

#include "model/time.hpp"

namespace tickline::bench {
namespace {

struct Call {
  int service;
  std::string_view name;
  int kind;    // OTLP's number.
  int parent;  // Counted from 1.
  Nanos start_ms;
  Nanos duration_ms;
};

constexpr std::array<std::string_view, 3> kServices{"app", "front", "catalog"};
constexpr std::array<std::string_view, 4> kKinds{"", "internal", "server", "client"};
constexpr std::array<Call, 8> kCalls{{
    {0, "view-product", 1, 0, 0, 40},
    {0, "GET /product", 3, 1, 1, 37},
    {1, "GET /product", 2, 2, 3, 33},
    {1, "auth", 1, 3, 4, 3},
    {1, "GET /item", 3, 3, 8, 20},
    {2, "GET /item", 2, 5, 10, 16},
    {2, "cache.get", 1, 6, 11, 12},
    {1, "render", 1, 3, 30, 4},
}};
constexpr int kTracesInBatch = 128;

// What differs between the traces.
struct Trace {
  explicit Trace(std::int64_t index) : start_ns(1'800'000'000'000'000'000 + index * 1'000'000) {
    std::minstd_rand random(index + 1);
    const auto draw = [&] { return random() * 0x9e3779b97f4a7c15 + random(); };
    high = draw();
    low = draw();
    for (std::size_t i = 1; i < ids.size(); ++i) ids[i] = draw() | 1;
  }

  Nanos start_ns;
  std::uint64_t high;
  std::uint64_t low;
  std::array<std::uint64_t, kCalls.size() + 1> ids{};
};

std::string otlp_span(const Trace& trace, std::size_t index) {
  const Call& call = kCalls[index];
  const std::uint64_t id = trace.ids[index + 1];
  const Nanos start_ns = trace.start_ns + call.start_ms * 1'000'000;
  return fmt::format(
      R"({{"traceId":"{:016x}{:016x}","spanId":"{:016x}","parentSpanId":"{:016x}","name":"{}",)"
      R"("kind":{},"startTimeUnixNano":"{}","endTimeUnixNano":"{}","attributes":[)"
      R"({{"key":"http.request.method","value":{{"stringValue":"GET"}}}},)"
      R"({{"key":"url.path","value":{{"stringValue":"/item/{}"}}}},)"
      R"({{"key":"http.response.status_code","value":{{"intValue":"200"}}}},)"
      R"({{"key":"network.peer.port","value":{{"intValue":"{}"}}}}],"status":{{}},"flags":257}})",
      trace.high, trace.low, id, trace.ids[call.parent], call.name, call.kind, start_ns,
      start_ns + call.duration_ms * 1'000'000 + id % 999'983, trace.low % 1000, id % 60'013);
}

std::string jaeger_span(const Trace& trace, std::size_t index) {
  const Call& call = kCalls[index];
  const std::uint64_t id = trace.ids[index + 1];
  return fmt::format(
      R"({{"traceID":"{0:016x}{1:016x}","spanID":"{2:016x}","operationName":"{4}","references":[)"
      R"({{"refType":"CHILD_OF","traceID":"{0:016x}{1:016x}","spanID":"{3:016x}"}}],)"
      R"("startTime":{6},"duration":{7},"tags":[{{"key":"span.kind","type":"string","value":"{5}"}},)"
      R"({{"key":"http.request.method","type":"string","value":"GET"}},)"
      R"({{"key":"url.path","type":"string","value":"/item/{8}"}},)"
      R"({{"key":"http.response.status_code","type":"int64","value":200}},)"
      R"({{"key":"network.peer.port","type":"int64","value":{9}}}],"logs":[],"processID":"p{10}"}})",
      trace.high, trace.low, id, trace.ids[call.parent], call.name, kKinds[call.kind],
      trace.start_ns / 1000 + call.start_ms * 1000, call.duration_ms * 1000 + id % 997,
      trace.low % 1000, id % 60'013, call.service);
}

// Both of these give kTracesInBatch traces as items of the outermost list, each before a comma.

std::string otlp_batch(std::int64_t first_trace) {
  std::array<std::vector<std::string>, kServices.size()> spans;
  for (int i = 0; i < kTracesInBatch; ++i) {
    const Trace trace(first_trace + i);
    for (std::size_t call = 0; call < kCalls.size(); ++call) {
      spans[kCalls[call].service].push_back(otlp_span(trace, call));
    }
  }
  std::string text;
  for (std::size_t service = 0; service < kServices.size(); ++service) {
    text += fmt::format(
        R"({{"resource":{{"attributes":[{{"key":"service.name","value":{{"stringValue":"{}"}}}}]}},)"
        R"("scopeSpans":[{{"scope":{{"name":"shop"}},"spans":[{}]}}]}},)",
        kServices[service], fmt::join(spans[service], ","));
  }
  return text;
}

std::string jaeger_batch(std::int64_t first_trace) {
  std::string text;
  for (int i = 0; i < kTracesInBatch; ++i) {
    const Trace trace(first_trace + i);
    std::array<std::string, kCalls.size()> spans;
    for (std::size_t call = 0; call < kCalls.size(); ++call) spans[call] = jaeger_span(trace, call);
    text += fmt::format(R"({{"traceID":"{:016x}{:016x}","spans":[{}],"processes":{{)"
                        R"("p0":{{"serviceName":"{}"}},"p1":{{"serviceName":"{}"}},)"
                        R"("p2":{{"serviceName":"{}"}}}}}},)",
                        trace.high, trace.low, fmt::join(spans, ","), kServices[0], kServices[1],
                        kServices[2]);
  }
  return text;
}

}  // namespace

std::int64_t write_spans(const std::string& path, std::int64_t size_bytes, bool is_otlp) {
  fmt::ostream file = fmt::output_file(path);
  file.print(R"({{"{}":[)", is_otlp ? "resourceSpans" : "data");
  std::int64_t traces = 0;
  for (; size_bytes > 0; traces += kTracesInBatch) {
    std::string batch = is_otlp ? otlp_batch(traces) : jaeger_batch(traces);
    size_bytes -= std::ssize(batch);
    if (size_bytes <= 0) batch.pop_back();
    file.print("{}", batch);
  }
  file.print("]}}");
  return traces * std::ssize(kCalls);
}

}  // namespace tickline::bench
