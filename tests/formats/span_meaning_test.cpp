// What OTLP and Jaeger spans become.

#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/spans/importer.hpp"
#include "model/step_words.hpp"
#include "span_files.hpp"
#include "support/paths.hpp"
#include "support/property.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using Attributes = MemorySink::Attributes;

MemorySink import_otlp(const Lines& spans) {
  return import_span_files({otlp_request("s", spans)});
}

MemorySink import_jaeger(const Lines& spans) {
  return import_span_files({jaeger_reply({jaeger_trace("s", spans)})});
}

std::string with_attributes(const Lines& attributes) {
  return R"(,"attributes":[)" + joined(attributes) + "]";
}

std::string with_references(const Lines& references) {
  return R"(,"references":[)" + joined(references) + "]";
}

std::string reference(const char* type, const char* trace, const char* span) {
  return R"({"refType":")"s + type + R"(","traceID":")" + trace + R"(","spanID":")" + span + "\"}";
}

MemorySink import_shop(const char* name) {
  return import_span_files({read_file(source_path("tests/formats/data/"s + name))});
}

void expect_shop_answers(const MemorySink& sink, const char* answers) {
  const auto expected =
      nlohmann::json::parse(read_file(source_path("tests/formats/data/"s + answers)));
  std::set<TraceId> traces;
  Counts by_service;
  std::map<std::string, std::vector<Nanos>> roots_ns;
  for (const Step& step : sink.steps) {
    traces.insert(step.trace);
    ++by_service[service_of(sink, step)];
    if (step.parent == 0) roots_ns[name_of(sink, step)].push_back(step.end_ns - step.start_ns);
  }
  EXPECT_EQ(sink.steps.size(), expected.at("spans"));
  EXPECT_EQ(traces.size(), expected.at("traces"));
  EXPECT_EQ(std::ranges::count(sink.steps, true, &Step::has_error), expected.at("error_spans"));
  EXPECT_EQ(std::ranges::count(sink.steps, Category::kQuery, &Step::category),
            expected.at("planted_cause").at("traces"));
  EXPECT_EQ(by_service, expected.at("by_service").get<Counts>());
  EXPECT_EQ(sink.processes.size(), by_service.size());
  EXPECT_EQ(roots_ns.size(), expected.at("roots").size());
  for (auto& [name, durations_ns] : roots_ns) {
    std::ranges::sort(durations_ns);
    EXPECT_EQ(durations_ns.size(), expected.at("roots").at(name).at("count"));
    EXPECT_EQ(durations_ns[durations_ns.size() / 2], expected.at("roots").at(name).at("median_ns"));
  }
  EXPECT_THAT(warnings_of(sink), IsEmpty());
  EXPECT_TRUE(sink.complete);
}

// The same run of OpenTelemetry's JavaScript SDK, as it wrote it and as Jaeger gave it back.
TEST(RealSpans, BothFormatsGiveTheExpectedAnswersAndTheSameSteps) {
  MemorySink otlp = import_shop("shop-otlp.jsonl.gz");
  MemorySink jaeger = import_shop("shop-jaeger.json.gz");
  expect_shop_answers(otlp, "shop-otlp.expected.json");
  expect_shop_answers(jaeger, "shop-jaeger.expected.json");

  for (MemorySink* sink : {&otlp, &jaeger}) {
    EXPECT_TRUE(std::ranges::is_sorted(sink->steps, {}, &Step::start_ns));
    std::ranges::sort(sink->steps, {}, [](const Step& s) { return std::pair(s.trace, s.id); });
    for (auto& step : sink->steps) {
      std::erase_if(step.attributes, [](const auto& attribute) {
        const std::string& key = attribute.first;
        return key.starts_with("otel.library.") || key.starts_with("otel.scope.") ||
               key == "internal.span.format" || key == "error";
      });
    }
  }
  ASSERT_EQ(otlp.steps.size(), jaeger.steps.size());
  for (std::size_t i = 0; i < otlp.steps.size(); ++i) {
    const auto& ours = otlp.steps[i];
    Step theirs = jaeger.steps[i];
    ASSERT_EQ(name_of(otlp, ours), name_of(jaeger, theirs));
    ASSERT_EQ(service_of(otlp, ours), service_of(jaeger, theirs));
    ASSERT_EQ(ours.attributes, jaeger.steps[i].attributes);
    ASSERT_LT(std::abs(ours.end_ns - theirs.end_ns), 1000);
    theirs.end_ns = ours.end_ns;
    theirs.site = ours.site;
    theirs.track = ours.track;
    ASSERT_TRUE(theirs == ours) << step_id_text(ours.id);
  }
  EXPECT_EQ(otlp.messages.size(), 7);
  EXPECT_EQ(jaeger.messages.size(), 7);
}

TEST(RealSpans, BothFormatsInOneImportCountOnce) {
  const MemorySink sink =
      import_span_files({read_file(source_path("tests/formats/data/shop-otlp.jsonl.gz")),
                         read_file(source_path("tests/formats/data/shop-jaeger.json.gz"))});
  EXPECT_EQ(sink.steps.size(), 2482);
  EXPECT_EQ(sink.messages.size(), 7);
  EXPECT_EQ(warnings_of(sink), (Counts{{"duplicate_spans", 2482}}));
}

TEST(Otlp, TimesAreExactOnTheClockOfUnixTime) {
  const MemorySink sink = import_otlp({
      otlp_span("string", "1", "", 1, 4),
      R"({"traceId":"a","spanId":"2","name":"number","startTimeUnixNano":1800000000000000003,)"
      R"("endTimeUnixNano":1.800000000000000007e18})",
      R"({"traceId":"a","spanId":"3","name":"halves","startTimeUnixNano":)"
      R"({"low":-1,"high":419095158},"endTimeUnixNano":{"low":1,"high":419095159}})",
  });
  EXPECT_THAT(steps_of(sink), ElementsAre("s:string 1+3", "s:number 3+4", "s:halves 1816920063+2"));
  const Clock& clock = sink.clocks[raw(sink.processes.at(0).clock)];
  EXPECT_EQ(clock.identity, formats::spans::kUnixTimeIdentity);
  EXPECT_EQ(clock.wall_offset_ns, 0);
  EXPECT_TRUE(sink.steps[0].is_imported);
  EXPECT_EQ(sink.steps[0].awaited, Awaited::kUnknown);
}

TEST(Otlp, IdsAreHexOfAnyCaseOrLengthOrBase64) {
  const auto ids_of = [](const std::string& trace, const std::string& span) {
    const Step step = import_otlp({R"({"trace_id":")" + trace + R"(","span_id":")" + span +
                                   R"(","start_time_unix_nano":1,"end_time_unix_nano":2})"})
                          .steps.at(0);
    return trace_id_text(step.trace) + "/" + step_id_text(step.id);
  };
  const std::string full = "fbff0102030405060708090a0b0c0d0e/fbefff0001020304";
  EXPECT_EQ(ids_of("FBFF0102030405060708090A0B0C0D0E", "fbefFF0001020304"), full);
  EXPECT_EQ(ids_of("+/8BAgMEBQYHCAkKCwwNDg==", "++//AAECAwQ="), full);
  EXPECT_EQ(ids_of("-_8BAgMEBQYHCAkKCwwNDg", "--__AAECAwQ"), full);
  EXPECT_EQ(ids_of("++//AAECAwQ=", "abc"), "0000000000000000fbefff0001020304/0000000000000abc");
}

TEST(Otlp, KindsAndStatusesAreNumbersOrNames) {
  const std::string database =
      with_attributes({otlp_attribute("db.system", "stringValue", "\"x\"")});
  const MemorySink sink = import_otlp({
      otlp_span("a", "1", "", 1, 9, R"(,"kind":2,"status":{"code":2.00,"message":"full"})"),
      otlp_span("b", "2", "1", 2, 9, R"(,"kind":"SPAN_KIND_CLIENT","status":{"code":1})"),
      otlp_span("c", "3", "1", 3, 9, R"(,"kind":"3")" + database),
      otlp_span("d", "4", "1", 4, 9, R"(,"kind":4.0,"status":{"code":"STATUS_CODE_ERROR"})"),
      otlp_span("e", "5", "4", 5, 9, R"(,"kind":"SPAN_KIND_CONSUMER","status":null)"),
      otlp_span("f", "6", "1", 6, 9, R"(,"kind":5)"),
      otlp_span("", "7", "99", 7, 9, R"(,"kind":77)"),
      otlp_span("h", "8", "0000000000000000", 8, 9),
  });
  EXPECT_THAT(steps_of(sink),
              ElementsAre("s:a 1+8 serve error", "s:b 2+7 <a request", "s:c 3+6 <a request query",
                          "s:d 4+5 <a error", "s:e 5+4 <d unawaited", "s:f 6+3 <a",
                          "s:(unnamed) 7+2 <?", "s:h 8+1"));
  EXPECT_EQ(sink.steps[0].attributes, (Attributes{{"service.name", "s"s},
                                                  {"span.kind", "server"s},
                                                  {"otel.status_code", "ERROR"s},
                                                  {"otel.status_description", "full"s}}));
  EXPECT_THAT(warnings_of(sink), IsEmpty());
}

TEST(Otlp, KeepsAttributesOfEveryType) {
  const std::string nested =
      R"({"values":[{"stringValue":"a\"\n"},{"intValue":"2"},{},)"
      R"({"kvlistValue":{"values":[{"key":"k","value":{"boolValue":true}}]}}]})";
  const MemorySink sink =
      import_otlp({otlp_span("a", "1", "", 0, 1,
                             R"(,"droppedEventsCount":3,"traceState":"v=1")" +
                                 with_attributes({
                                     otlp_attribute("big", "intValue", R"("-9007199254740993")"),
                                     otlp_attribute("number", "int_value", "9007199254740993"),
                                     otlp_attribute("beyond", "intValue", "100000000000000000000"),
                                     otlp_attribute("real", "doubleValue", "2"),
                                     otlp_attribute("nan", "doubleValue", R"("NaN")"),
                                     otlp_attribute("flag", "boolValue", "false"),
                                     otlp_attribute("bytes", "bytesValue", R"("AQI=")"),
                                     otlp_attribute("digits", "stringValue", R"("12")"),
                                     otlp_attribute("nested", "arrayValue", nested),
                                     otlp_attribute("none", "arrayValue", "{}"),
                                     otlp_attribute("service.name", "stringValue", R"("own")"),
                                     R"({"key":"empty","value":{}},{"key":"plain","value":1.5})",
                                 }))});
  EXPECT_EQ(sink.steps.at(0).attributes,
            (Attributes{{"big", std::int64_t{-9007199254740993}},
                        {"number", std::int64_t{9007199254740993}},
                        {"beyond", "100000000000000000000"s},
                        {"real", 2.0},
                        {"nan", "NaN"s},
                        {"flag", false},
                        {"bytes", "AQI="s},
                        {"digits", "12"s},
                        {"nested", R"(["a\"\u000a",2,null,{"k":true}])"s},
                        {"none", "[]"s},
                        {"service.name", "own"s},
                        {"empty", ""s},
                        {"plain", 1.5},
                        {"otel.dropped_events_count", std::int64_t{3}},
                        {"w3c.tracestate", "v=1"s}}));
  EXPECT_EQ(service_of(sink, sink.steps[0]), "s");
}

TEST(Otlp, EventsAreMessagesAndLinksAreAttributes) {
  const std::string follows =
      with_attributes({otlp_attribute("opentracing.ref_type", "stringValue", "\"follows_from\"")});
  const MemorySink sink = import_otlp({otlp_span(
      "a", "1", "2", 5, 9,
      R"(,"links":[{"traceId":"b","spanId":"c"},{"traceId":"a","spanId":"2")" + follows +
          R"(}],"events":[{"name":"exception","timeUnixNano":"1800000000000000007")" +
          with_attributes({otlp_attribute("n", "intValue", "1")}) + R"(},{"name":"retry"}])")});
  EXPECT_THAT(steps_of(sink), ElementsAre("s:a 5+4 <? unawaited"));
  const Attributes& attributes = sink.steps[0].attributes;
  EXPECT_EQ(std::get<std::string>(attributes.at("link.0")),
            "0000000000000000000000000000000b/000000000000000c");
  EXPECT_TRUE(attributes.contains("link.1.opentracing.ref_type"));
  ASSERT_EQ(sink.messages.size(), 2);
  EXPECT_EQ(sink.messages[0].text, "exception");
  EXPECT_EQ(sink.messages[0].severity, Severity::kError);
  EXPECT_EQ(sink.messages[0].time_ns, kEpochNs + 7);
  EXPECT_EQ(sink.messages[0].attributes, (Attributes{{"n", std::int64_t{1}},
                                                     {"trace_id", trace_id_text({0, 10})},
                                                     {"span_id", step_id_text(1)}}));
  EXPECT_EQ(sink.messages[1].time_ns, kEpochNs + 5);
  EXPECT_EQ(warnings_of(sink), (Counts{{"bad_event_time", 1}}));
}

std::string instance_group(int instance, int span) {
  return R"({"resource":{"attributes":[)" + otlp_attribute("service.name", "stringValue", "\"s\"") +
         "," + otlp_attribute("process.pid", "intValue", std::to_string(instance)) + "," +
         otlp_attribute("batch", "intValue", std::to_string(span)) +
         R"(]},"scopeSpans":[{"spans":[)" + otlp_span("a", std::to_string(span), "", span, span) +
         "]}]}";
}

TEST(Otlp, EachInstanceOfAServiceIsAProcessUpToTheLimit) {
  Lines groups{instance_group(0, 1)};
  for (int i = 0; i < 10'005; ++i) groups.push_back(instance_group(i, i + 2));
  const MemorySink sink = import_span_files({R"({"resourceSpans":[)" + joined(groups) + "]}"});
  EXPECT_EQ(sink.steps.size(), groups.size());
  ASSERT_EQ(sink.processes.size(), 10'001);
  EXPECT_EQ(sink.processes[1].pid, "1");
  EXPECT_EQ(sink.processes.back().name, "s");
  EXPECT_EQ(warnings_of(sink), (Counts{{"too_many_processes", 5}}));
}

TEST(Jaeger, TheParentIsTheFirstChildOfInTheTraceOrElseAFollowsFrom) {
  const MemorySink sink = import_jaeger({
      jaeger_span("root", "1", 0, 9, R"(,"references":null,"tags":null,"logs":null)"),
      jaeger_span("later", "2", 1, 1, with_references({reference("FOLLOWS_FROM", "a", "1")})),
      jaeger_span("both", "3", 2, 1,
                  with_references({reference("FOLLOWS_FROM", "a", "2"),
                                   reference("CHILD_OF", "000000000000000a", "1")})),
      jaeger_span("elsewhere", "4", 3, 1, with_references({reference("CHILD_OF", "b", "1")})),
      jaeger_span("old", "5", 4, 1, R"(,"parentSpanID":"1")"),
  });
  EXPECT_THAT(steps_of(sink), ElementsAre("s:root 0+9000", "s:later 1000+1000 <root unawaited",
                                          "s:both 2000+1000 <root", "s:elsewhere 3000+1000",
                                          "s:old 4000+1000 <root"));
  EXPECT_TRUE(sink.steps[2].attributes.contains("link.0"));
  EXPECT_TRUE(sink.steps[3].attributes.contains("link.0"));
}

TEST(Jaeger, ReadsTagsLogsAndAProcessInsideTheSpan) {
  const MemorySink sink = import_span_files(
      {R"({"spans":[)" +
       jaeger_span("a", "1", 0, 1,
                   R"(,"tags":[{"key":"span.kind","type":"string","value":"client"},)"
                   R"({"key":"error","type":"bool","value":"true"},)"
                   R"({"key":"n","type":"int64","value":"9007199254740993"},)"
                   R"({"key":"r","type":"float64","value":0.5},{"key":"db.x","value":[1,"b"]}],)"
                   R"("logs":[{"timestamp":1800000000000001,"fields":[)"
                   R"({"key":"level","value":"warn"},{"key":"message","value":"slow"}]}],)"
                   R"("process":{"serviceName":"own","tags":[{"key":"hostname","value":"h"}]})") +
       "]}"});
  EXPECT_THAT(steps_of(sink), ElementsAre("own:a 0+1000 request query error"));
  EXPECT_EQ(sink.steps[0].attributes, (Attributes{{"service.name", "own"s},
                                                  {"hostname", "h"s},
                                                  {"span.kind", "client"s},
                                                  {"error", true},
                                                  {"n", std::int64_t{9007199254740993}},
                                                  {"r", 0.5},
                                                  {"db.x", R"([1,"b"])"s}}));
  EXPECT_EQ(sink.processes[0].pid, "h");
  EXPECT_EQ(sink.messages.at(0).text, "slow");
  EXPECT_EQ(sink.messages[0].severity, Severity::kWarning);
  EXPECT_EQ(sink.messages[0].time_ns, kEpochNs + 1000);
}

TEST(SpanFamilies, ASpanThatIsGivenAgainCountsOnceAcrossFiles) {
  const std::string child = otlp_span("b", "2", "1", 1, 2, R"(,"events":[{"timeUnixNano":5}])");
  const MemorySink sink =
      import_span_files({otlp_request("s", {otlp_span("a", "1", "", 0, 3), child, child}),
                         otlp_request("s", {child, otlp_span("a", "1", "", 0, 9)})});
  EXPECT_THAT(steps_of(sink), ElementsAre("s:a 0+9", "s:b 1+1 <a"));
  EXPECT_EQ(sink.messages.size(), 1);
  EXPECT_EQ(warnings_of(sink), (Counts{{"duplicate_spans", 3}}));
  EXPECT_EQ(sink.skipped_events, 0);
}

TEST(SpanFamilies, AServerThatSharesItsClientsIdBecomesItsChild) {
  const MemorySink sink = import_otlp({
      otlp_span("query", "3", "2", 3, 4),
      otlp_span("serve", "2", "1", 2, 7, R"(,"kind":2)"),
      otlp_span("call", "2", "1", 1, 8, R"(,"kind":3)"),
      otlp_span("root", "1", "", 0, 9),
  });
  EXPECT_THAT(steps_of(sink), ElementsAre("s:root 0+9", "s:call 1+7 <root request",
                                          "s:serve 2+5 <call serve", "s:query 3+1 <serve"));
  EXPECT_THAT(warnings_of(sink), IsEmpty());
}

TEST(SpanFamilies, KeepsSpansWithOneIdAndBreaksCyclesAtTheirEarliestSpan) {
  const MemorySink sink = import_otlp({
      otlp_span("tail", "1", "3", 0, 9),
      otlp_span("first", "4", "2", 1, 9),
      otlp_span("second", "3", "4", 2, 9),
      otlp_span("third", "2", "3", 3, 9),
      otlp_span("self", "5", "5", 4, 9),
      otlp_span("clash", "1", "5", 5, 9),
  });
  EXPECT_THAT(steps_of(sink),
              ElementsAre("s:tail 0+9 <second", "s:first 1+8", "s:second 2+7 <first",
                          "s:third 3+6 <second", "s:self 4+5", "s:clash 5+4 <self"));
  EXPECT_EQ(warnings_of(sink), (Counts{{"parent_cycle", 2}, {"span_id_clash", 1}}));
}

TEST(SpanFamilies, AnyTangleBecomesAForestOfTheDistinctSpans) {
  check_property(150, [](Dice& dice, int size) {
    Lines spans;
    std::set<std::string> distinct;
    for (int i = 0; i <= size; ++i) {
      const std::string id = std::to_string(dice.between(1, 1 + size / 4));
      const std::string parent = std::to_string(dice.between(0, 1 + size / 4));
      const std::string kind = ",\"kind\":" + std::to_string(dice.between(1, 3));
      spans.push_back(otlp_span("a", id, parent, dice.between(0, 3), 9, kind));
      distinct.insert(joined({id, parent, kind}));
    }
    const MemorySink sink = import_otlp(spans);
    std::map<StepId, StepId> parents;
    for (const Step& step : sink.steps) parents[step.id] = step.parent;
    EXPECT_EQ(sink.steps.size(), distinct.size());
    EXPECT_EQ(parents.size(), distinct.size());
    for (const Step& step : sink.steps) {
      std::size_t depth = 0;
      for (StepId id = step.id; parents.contains(id); id = parents[id]) {
        ASSERT_LE(++depth, parents.size());
      }
    }
  });
}

}  // namespace
}  // namespace tickline::test
