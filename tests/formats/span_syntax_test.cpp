// The shapes that OTLP and Jaeger files come in, whole and damaged.

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "formats/spans/importer.hpp"
#include "model/error.hpp"
#include "span_files.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using formats::spans::is_span_json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// "n1" with the id 1, from 1 ns on, and so on.
std::string numbered_span(int n, std::string_view more = "") {
  return otlp_span("n" + std::to_string(n), std::to_string(n), "", n, n + 1, more);
}

std::string numbered_jaeger_span(int n, std::string_view more = "") {
  return jaeger_span("n" + std::to_string(n), std::to_string(n), n, 1, more);
}

// The text of the Error, after the file's name; or "" if it is imported.
std::string span_refusal_of(const std::string& text) {
  try {
    import_span_files({text});
  } catch (const Error& error) {
    const std::string message = error.what();
    return message.substr(message.find("file0: ") + 7);
  }
  return "";
}

// Span n belongs to the service "s" + n / 10.
struct Sample {
  std::string text;
  Lines spans;
};

enum class Shape { kOtlpLines, kOtlpDocument, kJaegerReply, kJaegerLines };

Sample make_sample(Shape shape) {
  const bool is_otlp = shape == Shape::kOtlpLines || shape == Shape::kOtlpDocument;
  Sample sample;
  Lines groups;
  for (int group = 1; group <= 3; ++group) {
    Lines spans;
    for (int n = 10 * group; n < 10 * group + 3; ++n) {
      spans.push_back(
          is_otlp ? numbered_span(n, R"(,"attributes":[{"key":"spans","value":{"intValue":1}}],)"
                                     R"("events":[{"timeUnixNano":1,"name":"\"spans\":[{\u00e9"}])")
                  : numbered_jaeger_span(n, R"(,"tags":[{"key":"spans","value":"}]"}],"logs":[])"));
      sample.spans.push_back(spans.back());
    }
    const std::string service = "s" + std::to_string(group);
    groups.push_back(!is_otlp                     ? jaeger_trace(service, spans)
                     : shape == Shape::kOtlpLines ? otlp_request(service, spans)
                                                  : otlp_group(service, spans));
  }
  sample.text = shape == Shape::kJaegerReply    ? jaeger_reply(groups)
                : shape == Shape::kOtlpDocument ? R"({"resourceSpans":[)" + joined(groups) + "]}"
                                                : joined(groups, "\n");
  return sample;
}

constexpr std::array kShapes{Shape::kOtlpLines, Shape::kOtlpDocument, Shape::kJaegerReply,
                             Shape::kJaegerLines};

// A span may lose its service to damage, but must never get another's.
std::set<std::string> names_in_their_services(const MemorySink& sink) {
  std::set<std::string> names;
  for (const Step& step : sink.steps) {
    const std::string name = name_of(sink, step);
    const std::string service = service_of(sink, step);
    if (service != "unknown_service") {
      EXPECT_EQ(service, "s" + name.substr(1, 1)) << name;
    }
    names.insert(name);
  }
  return names;
}

TEST(SpanSyntax, ReadsEveryWrapperAndOrderOfKeys) {
  const std::string one = numbered_span(1);
  const std::string two = numbered_span(2);
  const std::string groups = otlp_group("a", {one}) + "," + otlp_group("b", {two});
  const auto old_group = [](const char* service, const std::string& span, const char* list,
                            const char* library) {
    return "{\"" + std::string(list) + R"(":[{"spans":[)" + span + "],\"" + library +
           R"(":{"name":"x"}}],"resource":)" + otlp_resource(service) + "}";
  };
  for (const std::string& text : Lines{
           R"({"resourceSpans":[)" + groups + "]}",
           R"({ "resource_spans" : [ )" + groups + " ] , \"next\": {\"a\": [1, null]} }\r\n",
           R"({"batches":[)" + groups + "]}",
           R"({"trace":{"resourceSpans":[)" + groups + "]}}",
           R"({"result":)" + otlp_request("a", {one}) + R"(}{"result":)" +
               otlp_request("b", {two}) + "}",
           "[" + otlp_request("a", {one}) + ",\n" + otlp_request("b", {two}) + "]",
           "\xef\xbb\xbf{}\n" + otlp_request("b", {two}) + "\r\n\r\n" + otlp_request("a", {one}),
           otlp_group("a", {one}) + "\n" + otlp_group("b", {two}),
           R"({"resourceSpans":[)" +
               old_group("a", one, "instrumentationLibrarySpans", "instrumentationLibrary") + "," +
               old_group("b", two, "scope_spans", "scope") + "]}",
       }) {
    SCOPED_TRACE(text);
    const MemorySink sink = import_span_files({text});
    EXPECT_TRUE(is_span_json(text));
    EXPECT_THAT(steps_of(sink), ElementsAre("a:n1 1+1", "b:n2 2+1"));
    EXPECT_THAT(warnings_of(sink), IsEmpty());
  }
}

TEST(SpanSyntax, AScopeOrResourceNeverOutlivesItsGroup) {
  const MemorySink sink = import_span_files(
      {R"({"resourceSpans":[{"resource":)" + otlp_resource("a") + R"(,"scopeSpans":[{"spans":[)" +
       numbered_span(1) + R"(],"scope":{"name":"x","version":"2"}},{"spans":[)" + numbered_span(2) +
       R"(]}]},{"resource":null,"scopeSpans":[{"spans":[)" + numbered_span(3) + "]}]}]}"});
  EXPECT_THAT(steps_of(sink), ElementsAre("a:n1 1+1", "a:n2 2+1", "unknown_service:n3 3+1"));
  EXPECT_EQ(std::get<std::string>(sink.steps[0].attributes.at("otel.scope.name")), "x");
  EXPECT_EQ(sink.steps[1].attributes.size(), 1);
  EXPECT_EQ(warnings_of(sink), (Counts{{"no_service", 1}}));
}

TEST(SpanSyntax, IsToldFromChromeByStructureNotByWords) {
  for (const Shape shape : kShapes) EXPECT_TRUE(is_span_json(make_sample(shape).text));
  EXPECT_TRUE(is_span_json(R"({"data":null,"errors":[{"code":404}]})"));
  EXPECT_TRUE(is_span_json("starting\n" + otlp_request("a", {})));
  EXPECT_TRUE(is_span_json(otlp_request("a", {numbered_span(1, R"(,"attributes":{"ph":1})")})));
  const std::string request = otlp_request("a", {numbered_span(1)});
  for (const std::string& text : Lines{
           R"([{"args":)" + request + R"(,"ph":"X"}])",
           R"({"args":{"spans":[{"spanID":"1"}]},"name":"cut before its ph)",
           R"({"metadata":)" + request + R"(,"traceEvents":[]})",
           R"({"data":{"errors":1},"batches":[],"traceEvents":[]})",
           R"([{"name":"\"resourceSpans\":["}])",
           std::string("SQLite format 3\0", 16) + request,
           "[]",
           "",
       }) {
    EXPECT_FALSE(is_span_json(text)) << text;
  }
}

TEST(SpanSyntax, PassesOverLogsMetricsAndOtherText) {
  const MemorySink sink = import_span_files(
      {"starting \"up\n" + otlp_request("a", {numbered_span(1)}) + "\n" +
       R"({"resourceLogs":[{"resource":)" + otlp_resource("logs") +
       R"(,"scopeLogs":[{"scope":{},"logRecords":[{"traceId":"a","spanId":"9"}]}]}]})" +
       "\nINFO: " + otlp_group("b", {numbered_span(2)}) + "\ndone\n"});
  EXPECT_THAT(steps_of(sink), ElementsAre("a:n1 1+1", "b:n2 2+1"));
  EXPECT_EQ(warnings_of(sink), (Counts{{"ignored_signal", 1}, {"stray_text", 3}}));
  EXPECT_TRUE(sink.complete);
}

TEST(SpanSyntax, PassesOverTextBeforeJaegersJson) {
  const Lines traces{jaeger_trace("a", {jaeger_span("first", "1", 1, 1)}),
                     jaeger_trace("b", {jaeger_span("second", "2", 2, 1)})};
  for (const std::string& json : {jaeger_reply(traces), joined(traces, "\n")}) {
    const std::string text = "HTTP/1.1 200 OK\r\nETag: \"x\"\r\n\r\n" + json;
    EXPECT_TRUE(is_span_json(text));
    const MemorySink sink = import_span_files({text});
    EXPECT_EQ(steps_of(sink), steps_of(import_span_files({json})));
    EXPECT_EQ(warnings_of(sink), (Counts{{"stray_text", 1}}));
    EXPECT_TRUE(sink.complete);
  }
}

TEST(SpanSyntax, CountsBadSpansByCause) {
  const std::string text = otlp_request(
      "s", {
               R"({"traceId":"00","spanId":"1","startTimeUnixNano":1})",
               R"({"traceId":"a","spanId":"12345678123456781","startTimeUnixNano":1})",
               R"({"traceId":"a","spanId":"1","startTimeUnixNano":"0"})",
               R"({"traceId":"a","spanId":"1","startTimeUnixNano":"18446744073709551615"})",
               R"({"traceId":"a","spanId"})",
               R"({"traceId":"a" "spanId":"1"})",
               R"({"traceId":"a",,})",
               otlp_span("backwards", "2", "", 2, 1),
               otlp_span("orphan", "3", "xyz", 3, 4),
               otlp_span("bad\xff\ttext", "4", "", 4, 5),
           });
  const MemorySink sink = import_span_files({otlp_request("s", {numbered_span(1)}), text});
  EXPECT_THAT(steps_of(sink), ElementsAre("s:n1 1+1", "s:backwards 2+0 unfinished", "s:orphan 3+1",
                                          "s:bad\xef\xbf\xbd\ttext 4+1"));
  EXPECT_EQ(warnings_of(sink), (Counts{{"bad_trace_id", 1},
                                       {"bad_span_id", 1},
                                       {"bad_span_start", 2},
                                       {"broken_span", 3},
                                       {"bad_span_end", 1},
                                       {"bad_parent_id", 1},
                                       {"repaired_text", 1}}));
  EXPECT_EQ(sink.skipped_events, 7);
  EXPECT_THAT(sink.warnings.at("bad_trace_id").message,
              HasSubstr("byte " + std::to_string(text.find("{\"traceId")) + " of file1"));
  EXPECT_TRUE(sink.complete);
}

TEST(SpanSyntax, RefusesAFileWithNothingUsable) {
  EXPECT_EQ(span_refusal_of(R"({"resourceSpans":[]})"),
            "the trace is empty: no spans up to byte 20");
  EXPECT_THAT(span_refusal_of(R"({"resourceLogs":[]})"), HasSubstr("only logs or metrics"));
  EXPECT_EQ(span_refusal_of(R"({"data":[{"spans":[{"traceID":"a)"),
            "no whole span before the file is cut off at byte 32");
  EXPECT_THAT(span_refusal_of(R"({"spans":[{"traceID":"a","spanID":"1","startTime":"noon"}]})"),
              testing::MatchesRegex("no usable spans: .*start.* at byte 10"));
}

TEST(SpanSyntax, ACutAnywhereKeepsTheWholeSpans) {
  for (const Shape shape : kShapes) {
    const Sample sample = make_sample(shape);
    const std::size_t first_end = sample.text.find(sample.spans[0]) + sample.spans[0].size();
    for (std::size_t size = first_end; size < sample.text.size(); size += 17) {
      const std::string text = sample.text.substr(0, size);
      SCOPED_TRACE(text);
      const MemorySink sink = import_span_files({text});
      const auto whole = std::ranges::count_if(
          sample.spans, [&](const std::string& span) { return text.find(span) != text.npos; });
      ASSERT_EQ(std::ssize(names_in_their_services(sink)), whole);
      ASSERT_EQ(sink.complete, text.back() == '\n' || sample.text[size] == '\n');
      ASSERT_EQ(sink.skipped_events, 0);
    }
  }
}

// An exporter that is killed and started again goes on in the same file.
TEST(SpanSyntax, ALineThatIsCutCostsNothingOfTheNext) {
  for (const Shape shape : {Shape::kOtlpLines, Shape::kJaegerLines}) {
    const std::string whole = make_sample(shape).text;
    const std::size_t line_end = whole.find('\n');
    for (std::size_t size = 1; size < line_end; size += 5) {
      const std::string text = whole.substr(0, size) + whole.substr(line_end + size % 2);
      SCOPED_TRACE(text);
      const MemorySink sink = import_span_files({text});
      names_in_their_services(sink);
      ASSERT_EQ(std::ranges::count_if(sink.steps,
                                      [&](const Step& step) {
                                        return service_of(sink, step) > "s1" &&
                                               service_of(sink, step) < "s4";
                                      }),
                6);
      ASSERT_FALSE(sink.warnings.empty());
    }
  }
}

std::string damaged(Dice& dice, std::string text, std::int64_t edits) {
  constexpr std::string_view kNoise = "\"\"\\{}[],:\n -.e0199u\xff\x01";
  while (edits-- > 0 && !text.empty()) {
    text.replace(dice.between(0, std::ssize(text) - 1), dice.between(0, 3), dice.between(0, 2),
                 kNoise[dice.between(0, kNoise.size() - 1)]);
  }
  return text;
}

TEST(SpanSyntax, ASpanThatLostItsEndDoesNotSwallowTheNext) {
  Sample sample = make_sample(Shape::kOtlpLines);
  const std::string& victim = sample.spans[3];
  sample.text.erase(sample.text.find(victim) + victim.size() - 2, 2);
  const MemorySink sink = import_span_files({sample.text});
  for (const char* name : {"n21", "n22", "n30"}) {
    const auto is_named = [&](const Step& step) { return name_of(sink, step) == name; };
    EXPECT_EQ(std::ranges::count_if(sink.steps, is_named), 1) << name;
  }
  EXPECT_FALSE(sink.warnings.empty());
}

TEST(SpanSyntax, DamageToOneSpanNeverCostsAnother) {
  check_property(250, [](Dice& dice, int /*size*/) {
    Sample sample = make_sample(kShapes[dice.between(0, 3)]);
    const std::string victim = sample.spans[dice.between(0, 8)];
    sample.text.replace(sample.text.find(victim), victim.size(), damaged(dice, victim, 1));
    SCOPED_TRACE(sample.text);
    const MemorySink sink = import_span_files({sample.text});
    std::size_t intact = 0;
    for (const Step& step : sink.steps) {
      const std::string name = name_of(sink, step);
      const auto has_name = [&](const std::string& span) {
        return span != victim && span.find('"' + name + '"') != span.npos;
      };
      if (!std::ranges::any_of(sample.spans, has_name)) continue;
      intact += service_of(sink, step) == "s" + name.substr(1, 1) ? 1 : 0;
    }
    EXPECT_GE(intact, 8);
    EXPECT_TRUE(sink.steps.size() >= 9 || !sink.warnings.empty());
  });
}

// MemorySink throws if it is given anything that a capture could not hold.
TEST(SpanSyntax, AnyDamageEndsInStepsOrAOneLineRefusal) {
  check_property(250, [](Dice& dice, int size) {
    const std::string text = damaged(dice, make_sample(kShapes[dice.between(0, 3)]).text, size);
    is_span_json(text);
    EXPECT_THAT(span_refusal_of(text), testing::Not(HasSubstr("\n")));
  });
}

TEST(SpanSyntax, SpansWaitOnDiskForAResourceThatComesAfterThem) {
  const std::string filler = R"(,"unknown":")" + std::string(1000, 'x') + '"';
  Lines spans;
  for (int n = 1; n <= 9000; ++n) spans.push_back(numbered_span(n, filler));
  const MemorySink sink = import_span_files(
      {R"({"resourceSpans":[{"scopeSpans":[{"spans":[)" + joined(spans) +
       "],\"scope\":{\"name\":\"\xff\"}}],\"resource\":" + otlp_resource("late") + "}]}"});
  ASSERT_EQ(sink.steps.size(), spans.size());
  EXPECT_EQ(sink.processes.size(), 1);
  EXPECT_EQ(steps_of(sink).back(), "late:n9000 9000+1");
  EXPECT_TRUE(sink.steps.back().attributes.contains("otel.scope.name"));
  // Every batch has parsed the scope, and yet it is one problem.
  EXPECT_EQ(warnings_of(sink), (Counts{{"repaired_text", 1}}));
}

TEST(SpanSyntax, WhatIsTooLargeOrDeepIsLeftOutWithAWarning) {
  const auto with_value = [](const std::string& value) {
    return R"(,"attributes":[{"key":"k","value":)" + value + "}]";
  };
  const MemorySink sink = import_span_files({otlp_request(
      "s", {numbered_span(1, with_value('"' + std::string(17 << 20, 'x') + '"')),
            numbered_span(2, with_value('"' + std::string(2 << 20, 'x') + '"')),
            numbered_span(3, with_value(repeated("[", 100'000) + repeated("]", 100'000)))})});
  EXPECT_THAT(steps_of(sink), ElementsAre("s:n2 2+1", "s:n3 3+1"));
  EXPECT_EQ(std::get<std::string>(sink.steps[0].attributes.at("k")).size(), kMaxTextBytes);
  EXPECT_EQ(warnings_of(sink), (Counts{{"huge_span", 1}, {"huge_attributes", 2}}));
}

}  // namespace
}  // namespace tickline::test
