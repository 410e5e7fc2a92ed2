// `transactions`, `why` and `diff` as a user runs them, and their routes.

#include <gmock/gmock.h>

#include <set>

#include "asking.hpp"
#include "server/client.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// A search takes 20 ms, plus its index in µs, plus the query if it has one.
void add_search(Story& story, std::int64_t index, const std::string& release, Nanos query_ns) {
  const Nanos replied_ns = 15 * kMs + query_ns;
  const Nanos shown_ns = replied_ns + 5 * kMs + index * 1000;
  std::vector<Told> steps{{.name = "search",
                           .id = 1,
                           .end_ns = shown_ns,
                           .kind = StepKind::kAction,
                           .attributes = {{"release", release}, {"index", index}}},
                          {"get", 2, 1, kMs, replied_ns, StepKind::kRequest},
                          {.name = "answer",
                           .id = 3,
                           .parent = 2,
                           .start_ns = 5 * kMs,
                           .end_ns = replied_ns - 2 * kMs,
                           .kind = StepKind::kServe,
                           .service = "shop",
                           .attributes = {{"cache", std::string(query_ns > 0 ? "miss" : "hit")}}},
                          {"results", 4, 1, shown_ns, shown_ns, StepKind::kUpdate}};
  if (query_ns > 0) {
    steps.push_back({"select", 5, 3, 6 * kMs, 6 * kMs + query_ns, StepKind::kWork, Category::kQuery,
                     0, "shop"});
  }
  story.add_trace(steps, index * 100 * kMs);
}

// 100 searches in 10 s, of which every 25th misses the cache; then a login that fails.
class Shop : public testing::Test {
 protected:
  Shop() {
    for (int index = 0; index < 100; ++index)
      add_search(story, index, "4.1", index % 25 == 24 ? 50 * kMs : 0);
    story.add_trace({{"log\x1b[2Jin", 1, 0, 0, kMs, StepKind::kAction},
                     {"refused", 2, 1, kMs, kMs, StepKind::kFailure}},
                    10'000 * kMs);
  }

  Lines command(const char* name, Lines options) {
    options.insert(options.begin(), {name, story.path()});
    return options;
  }
  json transactions(const Lines& options = {}) { return ask(command("transactions", options)); }
  std::string text(const char* name, const Lines& options) {
    return run_tickline(command(name, options)).out;
  }

  Story story{Source::kTracked};
};

TEST_F(Shop, AGroupHasPercentilesAndABreakdownThatAddsUp) {
  const json groups = transactions()["groups"];
  EXPECT_THAT(rows_of(groups, {"count", "failed", "p50_ns", "p99_ns"}),
              ElementsAre("100 0 20051000 70074000", "1 1 null null"));
  const json& search = groups[0];
  EXPECT_EQ(search["mean_ns"], 22'049'500);
  EXPECT_EQ(sum_of(search["breakdown_ns"]), 22'049'500);
  EXPECT_THAT(rows_of(json::array({search["breakdown_ns"]}),
                      {"app", "uplink", "server", "query", "downlink"}),
              ElementsAre("6049500 4000000 8000000 2000000 2000000"));
  EXPECT_THAT(rows_of(search["critical_path"], {"name", "service", "count"}),
              ElementsAre("answer shop 100", "search app 100", "get app 100", "select shop 4"));
  EXPECT_NEAR(sum_of(search["critical_path"], "share"), 1, 1e-5);
  EXPECT_NEAR(sum_of(search["parts"], "variance_share"), 1, 1e-5);
  EXPECT_THAT(rows_of(search["factors"], {"key", "value", "where", "count"}),
              ElementsAre("cache miss cache=miss 4"));
}

TEST_F(Shop, AGroupHasShapesPathsOutliersAndAHistory) {
  const json search = transactions({"--buckets", "2"})["groups"][0];
  EXPECT_THAT(rows_of(search["shapes"], {"count", "text", "outliers"}),
              ElementsAre("96 4 steps 0", "4 + select 0"));
  EXPECT_THAT(rows_of(search["common_paths"], {"share", "p50_ns"}),
              ElementsAre("0.96 20048000", "0.04 70049000"));
  EXPECT_THAT(rows_of(search["outliers"], {"delay_ns"}),
              ElementsAre("70099000", "70074000", "70049000", "70024000"));
  EXPECT_THAT(rows_of(search["over_time"], {"start_ns", "count", "max_ns"}),
              ElementsAre("0 50 70049000", "5000000000 50 70099000"));
  EXPECT_EQ(transactions({"--shape", search["shapes"][1]["id"]})["total"], 4);
  EXPECT_EQ(transactions({"--common-path", search["common_paths"][0]["id"]})["total"], 96);
}

TEST_F(Shop, FiltersChooseAlikeForGroupsAndLists) {
  const std::vector<std::pair<Lines, int>> totals{
      {{"--where", "cache=miss"}, 4},    {{"--where", "cache!=miss"}, 97},
      {{"--where", "!cache"}, 1},        {{"--where", "release=4.1", "--where", "index>=90"}, 10},
      {{"--where", "cache=MISS"}, 0},    {{"--name", "search", "--from", "1s", "--to", "2s"}, 10},
      {{"--min-duration", "70.05ms"}, 2}};
  for (auto [options, total] : totals) {
    EXPECT_EQ(transactions(options)["total"], total) << options[1];
    options.emplace_back("--list");
    EXPECT_EQ(transactions(options)["transactions"].size(), total) << options[1];
  }
  EXPECT_THAT(rows_of(transactions({"--list", "--limit", "2"})["transactions"], {"delay_ns"}),
              ElementsAre("70099000", "70074000"));
}

TEST_F(Shop, TheWaterfallMarksThePath) {
  const json found = transactions({"--trace", "19"});
  EXPECT_EQ(found["delay_ns"], 70'024'000);
  EXPECT_EQ(sum_of(found["segments"], "duration_ns"), 70'024'000);
  EXPECT_THAT(rows_of(found["steps"], {"name", "depth", "path_ns"}),
              ElementsAre("search 0 6024000", "get 1 6000000", "answer 2 8000000",
                          "select 3 50000000", "results 1 0"));
  EXPECT_THAT(
      text("transactions", {"--trace", "19"}),
      AllOf(ContainsRegex("select +shop [^\n]*\\| +#+ +\\|"),
            HasSubstr("uplink 4.00 ms, downlink 2.00 ms"), ContainsRegex("release +search +4.1")));
}

TEST_F(Shop, WhyExplainsTheSlowestOrTheOneNamed) {
  const json worst = ask(command("why", {}));
  EXPECT_EQ(worst["duration_ns"], 70'099'000);
  EXPECT_EQ(worst["typical_ns"], 20'051'000);
  EXPECT_EQ(rows_of(worst["causes"], {"kind", "name", "excess_ns"}).at(0), "query select 50000000");
  EXPECT_EQ(sum_of(worst["causes"], "excess_ns"), 70'099'000 - 20'051'000);
  EXPECT_THAT(rows_of(worst["factors"], {"where"}), ElementsAre("cache=miss"));
  EXPECT_THAT(ask(command("why", {"--trace", "1"}))["factors"], testing::IsEmpty());
  EXPECT_THAT(text("why", {"--trace", "19"}),
              AllOf(HasSubstr("It is slower than 96 of 100."), HasSubstr("It has cache = miss")));
}

TEST_F(Shop, ANameCannotControlTheTerminal) {
  for (const Lines& options : {Lines{}, {"--list", "--limit", "0"}, {"--trace", "65"}}) {
    EXPECT_THAT(text("transactions", options), AllOf(HasSubstr("[2Jin"), Not(HasSubstr("\x1b"))));
  }
}

TEST_F(Shop, BadRequestsNameTheirCause) {
  const std::vector<std::pair<Lines, std::string>> refusals{
      {command("transactions", {"--trace", "abc"}),
       "there is no trace 00000000000000000000000000000abc"},
      {command("transactions", {"--trace", "xyz"}), "'xyz' is not a trace id"},
      {command("transactions", {"--where", "size>big"}), "'size>big' is not a condition"},
      {command("transactions", {"--before", "release=4.1"}), "--before and --after go together"},
      {command("transactions", {"--trace", "1", "--list"}), "--list does not go with --trace"},
      {command("transactions", {"absent.json"}), "absent.json"},
      {command("why", {"--trace", "65"}), "has no delay to explain"},
      {command("why", {"--transaction", "serach"}), "'serach'"}};
  for (const auto& [words, cause] : refusals) {
    const RunResult result = run_tickline(words);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST_F(Shop, ARouteAnswersAsItsCommandDoesWhateverWasAskedBefore) {
  const View view(story.path(), {"--baseline", story.path()});
  const std::vector<std::pair<std::string, Lines>> twins{
      {"transactions", {}},
      {"transactions?where=cache%3Dmiss", {"--where", "cache=miss"}},
      {"transactions?name=search&brief=1", {"--name", "search", "--brief"}},
      {"transactions?from=5s", {"--from", "5s"}},
      {"transactions?list=1&outcome=failed", {"--list", "--outcome", "failed"}},
      {"transactions?trace=19", {"--trace", "19"}},
      {"transactions?before=cache%3Dhit&after=cache%3Dmiss",
       {"--before", "cache=hit", "--after", "cache=miss"}}};
  for (const auto& [route, options] : twins) {
    EXPECT_EQ(json::parse(view.get("/api/v1/" + route).body), transactions(options)) << route;
  }
  EXPECT_EQ(json::parse(view.get("/api/v1/why?trace=19").body),
            ask(command("why", {"--trace", "19"})));
  EXPECT_THAT(view.get("/api/v1/diff?transactions=1").body, HasSubstr(R"("status":"same")"));
  EXPECT_EQ(view.get("/api/v1/transactions?trace=abc").status, 400);
}

TEST(TransactionChanges, TwoCapturesOrTwoValuesShowWhatGotSlower) {
  Story old(Source::kTracked);
  Story next(Source::kTracked);
  Story both(Source::kTracked);
  for (int index = 0; index < 60; ++index) {
    for (Story* story : {&old, &both}) add_search(*story, index, "4.1", 10 * kMs);
    for (Story* story : {&next, &both}) add_search(*story, index, "4.2", 25 * kMs);
  }
  const json change = ask({"diff", old.path(), next.path()})["transactions"];
  EXPECT_THAT(rows_of(change, {"name", "status"}), ElementsAre("search slower"));
  EXPECT_EQ(rows_of(change[0]["parts"], {"name", "change_ns"}).at(0), "select 15000000");
  EXPECT_EQ(ask({"transactions", both.path(), "--before", "release=4.1", "--after",
                 "release=4.2"})["transactions"],
            change);
  EXPECT_EQ(ask({"diff", next.path(), old.path()})["transactions"][0]["status"], "faster");
  EXPECT_EQ(ask({"diff", old.path(), old.path()})["transactions"][0]["status"], "same");
  EXPECT_THAT(run_tickline({"diff", old.path(), next.path()}).out,
              ContainsRegex("select +shop +query [^\n]*\\+15.0 ms"));
}

TEST(SeveralInputs, ATraceIsJoinedAcrossFilesAndFormats) {
  const TempFolder folder;
  const std::string client =
      folder.write("client.json", R"({"resourceSpans":[{"resource":{"attributes":[
      {"key":"service.name","value":{"stringValue":"app"}}]},"scopeSpans":[{"spans":[{"traceId":"a",
      "spanId":"1","name":"get","kind":3,"startTimeUnixNano":"1000000000","endTimeUnixNano":"1050000000"}]}]}]})");
  const std::string server =
      folder.write("server.json", R"({"data":[{"traceID":"a","spans":[{"traceID":"a",
      "spanID":"2","operationName":"answer","references":[{"refType":"CHILD_OF","traceID":"a","spanID":"1"}],
      "startTime":1005000,"duration":40000,"tags":[{"key":"span.kind","type":"string","value":"server"}],
      "processID":"p1"}],"processes":{"p1":{"serviceName":"shop"}}}]})");
  const json groups = ask({"transactions", client, server, client})["groups"];
  EXPECT_THAT(rows_of(groups, {"name", "count"}), ElementsAre("get 1"));
  EXPECT_EQ(groups[0]["breakdown_ns"]["server"], 40 * kMs);
  EXPECT_EQ(groups[0]["breakdown_ns"]["network"], 10 * kMs);
  EXPECT_EQ(ask({"why", server, client, "--trace", "a"})["duration_ns"], 50 * kMs);
  EXPECT_EQ(json::parse(View(client, {server}).get("/api/v1/transactions").body)["groups"], groups);
  EXPECT_THAT(run_tickline({"transactions", client}).err,
              HasSubstr("whose server is not in the data"));
}

TEST(RecordedApp, WaitsLeadToTheCallbackThatReleasedThem) {
  const TempFolder folder;
  const std::string capture = folder.file("app.tickline");
  const RunResult recorded = run_tickline(
      {"record", "--lossless", "-o", capture, "--", binary_path("test_programs/waiting_app")});
  ASSERT_EQ(recorded.status, 0) << recorded.err;
  std::map<std::string, std::set<std::string>> on_path;
  const json list = ask({"transactions", capture, "--list"});
  for (const json& row : list["transactions"]) {
    const json found = ask({"transactions", capture, "--trace", row["trace_id"]});
    EXPECT_EQ(sum_of(found["breakdown_ns"]), found["delay_ns"].get<double>());
    for (const json& step : found["steps"]) {
      if (step["kind"] != "work") continue;
      EXPECT_THAT(rows_of(step["zones"], {"name"}), ElementsAre("decode"));
      EXPECT_EQ(step["thread"], "worker");
      std::set<std::string>& names = on_path[row["name"]];
      if (step["on_path"] == true) names.insert(step["name"].get<std::string>());
    }
  }
  using testing::Pair;
  EXPECT_THAT(on_path,
              ElementsAre(Pair("all", ElementsAre("second")), Pair("any", ElementsAre("first")),
                          Pair("timeout", testing::IsEmpty())));
}

}  // namespace
}  // namespace tickline::test
