// The real command. `sqlite3` is the outside reader of its databases, CSV and JSON.

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "support/child_process.hpp"
#include "support/paths.hpp"
#include "transactions/story.hpp"

namespace tickline::test {
namespace {

constexpr const char* kOddName = "=a;b\n\"c\"\x1b\u009b";

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

std::string sqlite(Lines arguments) {
  arguments.insert(arguments.begin(), {"/usr/bin/env", "sqlite3", "-batch"});
  const RunResult result = run(arguments);
  EXPECT_EQ(result.err, "");
  return result.out;
}

std::string ask(const std::string& file, const std::string& query) {
  const RunResult result = run_tickline({"sql", file, query, "--csv"});
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

class ExportCommand : public testing::Test {
 protected:
  // In ns: frame [0, 1000) holds the odd zone [100, 400); the next starts at 2000 and never ends.
  ExportCommand() {
    const auto writer = store::Writer::create(capture, {store::WriteMode::kScratch});
    const ProcessId process = writer->add_process({"7", "game"});
    const TrackId track = writer->add_track({.process = process, .tid = "8", .name = "main"});
    const SiteId frame = writer->add_site({.name = "frame", .path = "game", .group = "Engine"});
    const SiteId odd = writer->add_site({.name = kOddName});
    writer->add_zone_events(
        track, {{ZoneEvent::begin(0, frame), ZoneEvent::begin(100, odd, writer->add_text("@x"))}});
    writer->add_zone_attributes(track, {{{"tickline.unfinished", true}, {"whole", 2.0}}});
    writer->add_zone_events(
        track, {{ZoneEvent::end(400), ZoneEvent::end(1000), ZoneEvent::begin(2000, frame)}});
    const FrameSetId set = writer->add_frame_set({process, "render", "", 900});
    writer->add_frame({set, 0, 0, 1000, track});
    writer->add_frame({set, 1, 1000, 1000, track});
    writer->add_plot_sample(writer->add_plot({.process = process,
                                              .name = "contacts",
                                              .kind = PlotKind::kCounter,
                                              .group = "Engine",
                                              .frame_set = set}),
                            1000, std::int64_t{6});
    writer->add_plot_sample(writer->add_plot({process, "ratio"}), 5, std::nan(""));
    writer->add_lock_event({.track = track, .lock = writer->add_lock({process, "m"}), .end_ns = 9});
    writer->add_gap({process, track, GapReason::kOverflow, 1500, 1600, 4});
    writer->set_group({"Engine", "kEngine", "core", -2, true, false, true});
    writer->add_warning({"odd", "Something is odd", 3});
    writer->mark_incomplete();
    writer->finish();
  }

  RunResult export_as(const std::string& format, Lines options = {}, const RunOptions& how = {}) {
    options.insert(options.begin(), {"export", capture, "--format", format});
    if (std::ranges::count(options, "-o") == 0) options.insert(options.end(), {"-o", out});
    return run_tickline(options, how);
  }

  TempFolder folder;
  std::string capture = folder.file("game.tickline");
  std::string out = folder.file("out");
};

TEST_F(ExportCommand, ChromeIsPlainJsonThatImportsAsTheOriginal) {
  const RunResult result = export_as("chrome");
  for (const char* part : {"capture's lock events;", "[not_finite: 1]", "[dropped_events: 4]",
                           "[incomplete: 1]", "[unfinished_zones: 1]", "7 events"}) {
    EXPECT_TRUE(has(result.err, part)) << part << " is not in " << result.err;
  }
  EXPECT_EQ(sqlite({":memory:",
                    "SELECT value->>'ph', value->>'ts', value->>'dur', value->>'pid', value->>'tid'"
                    " FROM json_each(CAST(readfile('" +
                        out +
                        "') AS TEXT), '$.traceEvents')"
                        " WHERE value->>'ph' IN ('X', 'B')"}),
            "X|0|1|7|8\nX|0.1|0.3|7|8\nB|2||7|8\n");
  EXPECT_TRUE(has(read_file(out), R"("=a;b\u000a\"c\"\u001b\u009b")"));
  for (const char* query :
       {"SELECT * FROM site_stats", "SELECT * FROM frames", "SELECT * FROM frame_sets",
        "SELECT * FROM gaps", "SELECT * FROM stat_groups", "SELECT * FROM warnings",
        "SELECT * FROM plots", "SELECT key, value, type FROM attributes",
        "SELECT name, label, start_ns, self_ns FROM zones",
        "SELECT * FROM meta WHERE key IN ('complete', 'unfinished_zones', 'dropped_events')"}) {
    EXPECT_EQ(ask(out, query), ask(capture, query));
  }
}

TEST_F(ExportCommand, SqliteNeedsNoExtension) {
  ASSERT_EQ(export_as("sqlite", {"--from", "50"}).status, 0);
  const std::string zones =
      "SELECT t.name, hex(z.name), label, start_ns, duration_ns FROM zones z JOIN tracks t ON t.id "
      "= track_id";
  EXPECT_EQ(
      sqlite({out, "PRAGMA integrity_check",
              "SELECT count(*) FROM sqlite_master WHERE type = 'view' OR sql LIKE '%VIRTUAL%'",
              zones, "SELECT name, start_ns FROM unfinished_zones",
              "SELECT frame_index FROM frames", "SELECT count, total_ns FROM site_stats",
              "SELECT typeof(value) FROM attributes WHERE key = 'whole'",
              "SELECT count FROM warnings WHERE code = 'dropped_events'",
              "SELECT value FROM export_info WHERE key = 'from_ns'"}),
      "ok\n0\nmain|3D613B620A2263221BC29B|@x|100|300\nframe|2000\n1\n1|300\nreal\n4\n50\n");
}

TEST_F(ExportCommand, TextStaysTextInCsvAndFoldedStacks) {
  ASSERT_EQ(export_as("csv").status, 0);
  EXPECT_EQ(sqlite({":memory:", ".import --csv " + out + " t",
                    "SELECT process, thread, name, label, duration_ns, self_ns FROM t"}),
            "game|main|frame||1000|700\ngame|main|'=a;b\n\"c\"\\x1b\\u009b|'@x|300|300\n");
  EXPECT_EQ(export_as("csv", {"--table", "frames", "--to", "1us", "-o", "-"}).out,
            "set_id,name,path,frame_index,start_ns,duration_ns,track_id,thread,process\n"
            "0,render,\"\",0,0,1000,0,main,game\n");
  EXPECT_EQ(export_as("folded", {"-o", "-"}).out,
            "(game)frame 700\n(game)frame;=a\\x3bb\\n\"c\"\\x1b\\u009b 300\n");
}

TEST_F(ExportCommand, AFoldedNameNeverEndsInAColumnOfItsOwn) {
  capture = folder.write("trace.json", R"([{"ph":"X","name":"level 3","ts":0,"dur":4},
      {"ph":"X","name":"v 1.5","ts":0,"dur":3}, {"ph":"X","name":"42","ts":0,"dur":2},
      {"ph":"X","name":"wait ...","ts":0,"dur":1}])");
  EXPECT_EQ(export_as("folded", {"-o", "-"}).out,
            "level_3 1000\nlevel_3;v_1.5 1000\nlevel_3;v_1.5;42 1000\n"
            "level_3;v_1.5;42;wait ... 1000\n");
}

TEST_F(ExportCommand, AnEmptyRangeGivesAValidFileAndAWarning) {
  const RunResult result = export_as("otlp", {"--from", "1s", "-o", "-"});
  EXPECT_EQ(result.out, "{\"resourceSpans\":[]}\n");
  EXPECT_TRUE(has(result.err, "starts in the range; the capture lasts 2")) << result.err;
  EXPECT_TRUE(has(export_as("csv", {"--table", "pauses", "-o", "-"}).err,
                  "The capture has nothing that this export holds [empty_export: 1]"));
}

TEST_F(ExportCommand, ChromeSaysWhenARangePartsAZoneFromItsChildren) {
  const std::string query = "SELECT count FROM warnings WHERE code = 'children_left_out'";
  EXPECT_TRUE(has(export_as("chrome", {"--to", "50"}).err, "[children_left_out: 1]"));
  EXPECT_EQ(ask(out, query), "count\n1\n");
  EXPECT_FALSE(has(export_as("chrome", {"--to", "1000", "--force"}).err, "children_left_out"));
  EXPECT_EQ(ask(out, query), "count\n");
}

TEST_F(ExportCommand, OtlpCarriesWhatTheCaptureLacks) {
  ASSERT_EQ(export_as("otlp", {"--request-size", "1"}).status, 0);
  EXPECT_TRUE(has(read_file(out), R"("tickline.group","value":{"stringValue":"Engine"})"));
  EXPECT_EQ(ask(out, "SELECT value FROM meta WHERE key = 'complete'"), "value\n0\n");
  EXPECT_EQ(ask(out, "SELECT count, message FROM warnings WHERE code = 'exported_with_warnings'"),
            "count,message\n1,\"Spans were exported from a capture with these warnings: odd: 3, "
            "incomplete: 1, dropped_events: 4, unfinished_zones: 1\"\n");
  EXPECT_EQ(ask(out, "SELECT key FROM step_attributes WHERE key LIKE 'tickline.%'"),
            "key\ntickline.unfinished\n");
}

TEST_F(ExportCommand, RefusalsNameTheCauseAndTouchNothing) {
  folder.write("out", "old");
  const std::vector<std::pair<Lines, const char*>> cases{
      {{"chrome"}, "use --force"},
      {{"yaml"}, "folded"},
      {{"sqlite", "-o", "-"}, "only to a file"},
      {{"csv", "--table", "zones; --"}, "plot_samples"},
      {{"chrome", "--table", "zones"}, "only with --format csv"},
      {{"otlp", "--request-size", "0"}, "64MiB"},
      {{"csv", "--force", "-o", capture}, "both the input and the output"},
      {{"csv", "--force", "-o", folder.path()}, "is a folder"},
      {{"csv", "-o", folder.file("no/out")}, "No such file"},
      {{"csv", "--from", "2s", "--to", "1s"}, "later"}};
  for (const auto& [words, cause] : cases) {
    const RunResult result = export_as(words[0], {words.begin() + 1, words.end()});
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(has(result.err, cause)) << result.err;
  }
  EXPECT_EQ(read_file(out), "old");
  EXPECT_EQ(export_as("folded", {"--force"}).status, 0);
  EXPECT_TRUE(has(read_file(out), "frame 700"));
}

TEST_F(ExportCommand, AFailedWriteSparesTheOldFile) {
  folder.write("out", "old");
  const auto limit_files = [] {
    const rlimit limit{200, 200};
    setrlimit(RLIMIT_FSIZE, &limit);
  };
  for (const char* format : {"chrome", "otlp", "csv", "sqlite"}) {
    const RunResult result = export_as(format, {"--force"}, {.before_exec = limit_files});
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(has(result.err, "out: cannot write")) << result.err;
    EXPECT_EQ(read_file(out), "old");
    EXPECT_EQ(folder.names(), (Lines{"game.tickline", "out"}));
  }
}

TEST_F(ExportCommand, OtlpKeepsTheDelaysAndCategoriesOfTrackedTransactions) {
  // With the first error the directions are told apart, and with the second they are not.
  for (const Nanos error_ns : {kMs / 10, 30 * kMs}) {
    Story story(Source::kTracked);
    story.give_clock("api", -7 * kMs, error_ns);
    for (const Nanos at_ns : {Nanos{0}, 1000 * kMs}) {
      story.add_trace({{"click", 1, 0, 0, 2 * kMs + 1, StepKind::kAction},
                       {"post", 2, 1, kMs, kMs, StepKind::kHandOff, Category::kQueue},
                       {"load", 3, 2, 5 * kMs, 9 * kMs + 3, StepKind::kWork, Category::kDisk},
                       {"GET", 4, 3, 9 * kMs, 60 * kMs, StepKind::kRequest},
                       {.name = "serve",
                        .id = 5,
                        .parent = 4,
                        .start_ns = 26 * kMs,
                        .end_ns = 41 * kMs + 7,
                        .kind = StepKind::kServe,
                        .service = "api"},
                       {"draw", 6, 4, 61 * kMs, 70 * kMs, StepKind::kWork, Category::kRender},
                       {"shown", 7, 6, 69 * kMs + 5, 69 * kMs + 5, StepKind::kUpdate},
                       {.name = "log",
                        .id = 8,
                        .parent = 1,
                        .start_ns = kMs,
                        .end_ns = 90 * kMs,
                        .is_awaited = false,
                        .has_error = true}},
                      at_ns);
    }
    capture = story.path();
    ASSERT_EQ(export_as("otlp", {"--force"}).status, 0);
    const auto survey = [](const std::string& file) {
      return run_tickline({"transactions", file, "--brief", "--json"}).out;
    };
    EXPECT_TRUE(has(survey(capture), R"("p50_ns":69000005)")) << survey(capture);
    EXPECT_EQ(has(survey(capture), R"("network":0)"), error_ns < kMs);
    EXPECT_EQ(survey(out), survey(capture));
    const std::string steps =
        "SELECT trace_id, step_id, parent_id, kind, category, service, name, start_ns, duration_ns,"
        " has_error, is_awaited FROM steps ORDER BY 1, 2";
    EXPECT_EQ(ask(out, steps), ask(capture, steps));

    // A transaction that starts in the range is whole.
    EXPECT_TRUE(has(export_as("otlp", {"--force", "--to", "1ms"}).err, "8 spans"));
  }
}

TEST_F(ExportCommand, ARealServicesSpansSurviveOtlp) {
  const std::string trace = source_path("tests/formats/data/shop-otlp.jsonl.gz");
  const std::string copy = folder.file("copy.tickline");
  ASSERT_EQ(run_tickline({"import", trace, "-o", capture, "--force"}).status, 0);
  EXPECT_FALSE(has(export_as("otlp", {"--request-size", "100KiB"}).err, "warning"));
  ASSERT_EQ(run_tickline({"import", out, "-o", copy}).status, 0);
  for (const char* query :
       {"SELECT trace_id, step_id, parent_id, kind, category, service, name, start_ns, duration_ns,"
        " has_error, is_awaited FROM steps ORDER BY 1, 2",
        "SELECT key, type, count(*), min(value), max(value) FROM step_attributes GROUP BY 1, 2",
        "SELECT time_ns, text, severity FROM messages ORDER BY 1, 2",
        "SELECT value FROM meta WHERE key = 'origin_ns'"}) {
    EXPECT_TRUE(ask(copy, query) == ask(capture, query)) << query;
  }
  const std::string counted = ask(capture, "SELECT count(*) AS n FROM steps WHERE start_ns < 1e8");
  const std::string steps = counted.substr(2, counted.size() - 3);
  EXPECT_NE(counted, ask(capture, "SELECT count(*) AS n FROM steps"));
  EXPECT_TRUE(has(run_tickline({"info", capture, "--to", "100ms", "--json"}).out,
                  "\"steps\":" + steps + ","));
}

}  // namespace
}  // namespace tickline::test
