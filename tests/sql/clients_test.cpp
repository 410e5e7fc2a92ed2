// SQL as its users meet it: the command, the report behind HTTP, the extension and the manual.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <nlohmann/json.hpp>

#include "model/steps.hpp"
#include "reports/report.hpp"
#include "store/reader.hpp"
#include "store/writer.hpp"
#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

constexpr std::string_view kCounting =
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";

// What each recipe of docs/sql.md gives, as CSV without its header.
constexpr std::array kRecipeAnswers{
    "main,frame,100,300\nmain,\"load a,b.wav\",110,200\nmain,frame,0,100\n",
    "load %s,1,200\nframe,1,100\n",
    "1,200\n",
    "frame,\"load a,b.wav\",200\n",
    "late,0,frame\nlate,1,load %s\n",
    "request,200,1,50\n",
    "0,7.5\n",
    "job,20,5\n",
    "0,0,frame,400\n",
    "assets,120,60,loader,40\n",
    "1,30\n",
    "inflate,2000,1\nmain,1000,0\n",
    "heap,think,1,64\n",
    "1,gc,25\n",
    "stall,200\nwork,200\n",
    "4.2,fetch,30,0000000000000000000000000000000a\n"};

std::vector<std::string> code_blocks(const std::string& language) {
  const std::string page = read_file(source_path("docs/sql.md"));
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (auto at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

//   main  frame [0, 100)  think [10, 30)
//         frame [100, 400)  (assets)load %s [110, 310)
//         frame [400, never)
class Sql : public testing::Test {
 protected:
  void SetUp() override {
    start_recording();
    writer->finish();
  }

  void start_recording() {
    writer = store::Writer::create(path, {.replace = true});
    const ProcessId process = writer->add_process({"7", "game"});
    const TrackId main = writer->add_track({.process = process, .name = "main"});
    const SiteId frame = writer->add_site({"frame"});
    const SiteId think = writer->add_site({"think"});
    const SiteId load =
        writer->add_site({.name = "load %s", .path = "assets", .role = SiteRole::kStall});
    const TextId label = writer->add_text("load a,b.wav");
    writer->add_zone_events(
        main, std::array{ZoneEvent::begin(0, frame), ZoneEvent::begin(10, think),
                         ZoneEvent::end(30), ZoneEvent::end(100), ZoneEvent::begin(100, frame),
                         ZoneEvent::begin(110, load, label), ZoneEvent::end(310),
                         ZoneEvent::end(400), ZoneEvent::begin(400, frame)});
    const FrameSetId render = writer->add_frame_set({process, "render"});
    writer->add_frame({render, 0, 0, 100, main});
    writer->add_frame({render, 1, 100, 300, main});
    writer->add_message({main, 200, Severity::kWarning, false, "", "late"}, {});
    writer->add_gap({process, main, GapReason::kPaused, 40, 60});
    writer->add_span({main, writer->add_site({"request"}), 50, 100},
                     std::array{Attribute{"status", std::int64_t{200}}});
    writer->add_link({writer->add_site({"job"}), {main, 20, 1}, {main, 25, 1}});
    const PlotId plot = writer->add_plot({process, "entities"});
    writer->add_plot_sample(plot, 10, std::int64_t{3});
    writer->add_plot_sample(plot, 20, 7.5);
    add_activity(process, main, think);
    const TrackId steps = writer->add_track({process, TrackKind::kSteps});
    writer->add_step(
        {{0, 10}, 1, 0, 0, steps, writer->add_site({"fetch"}), 60, 90, StepKind::kRequest},
        std::array{Attribute{"release", "4.2"}});
    writer->commit();
  }

  void add_activity(ProcessId process, TrackId main, SiteId think) {
    const TrackId loader = writer->add_track({.process = process, .name = "loader"});
    const LockId lock = writer->add_lock({process, "assets"});
    writer->add_lock_event({main, lock, 8, LockAction::kWait, 120, 180});
    writer->add_lock_event({loader, lock, 8, LockAction::kHold, 50, 160, false, true, 1});
    writer->add_lock_event({loader, lock, 16, LockAction::kHold, 60, 170, false, true, 2});
    writer->add_thread_slice({main, ThreadState::kRunning, 0, 200});
    writer->add_thread_slice({main, ThreadState::kPreempted, 200, 230});
    writer->add_thread_slice({loader, ThreadState::kPreempted, 0, 300});
    const StackId outer = writer->add_stack(kNoStack, writer->add_symbol({"main"}));
    const StackId inner = writer->add_stack(outer, writer->add_symbol({"inflate"}));
    for (const StackSample& sample : {StackSample{main, 20, outer, 1000},
                                      {main, 250, outer, 1000},
                                      {main, 260, inner, 2000},
                                      {main, 270, inner, 0, 1}}) {
      writer->add_stack_sample(sample);
    }
    const PlotId pool =
        writer->add_plot({.process = process, .name = "heap", .kind = PlotKind::kPool});
    writer->add_allocation({pool, main, 11, think, 64, 0x10});
    writer->add_allocation({pool, main, 12, think, 32, 0x80});
    writer->add_allocation({pool, loader, 13, think, -32, 0x80, true});
    writer->add_pause({main, writer->add_site({"gc"}), 320, 345});
  }

  void edit(const std::string& script) const {
    store::Database(path, "", store::Database::Access::kWrite, path).execute(script);
  }

  RunResult command(const std::string& query, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"sql", path, query});
    return run_tickline(options, {.folder = folder.path()});
  }

  // Without the header.
  std::string csv(const std::string& query, std::vector<std::string> options = {}) const {
    options.emplace_back("--csv");
    const RunResult result = command(query, options);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out.substr(result.out.find('\n') + 1);
  }

  void expect_refusal(const std::string& query, const char* cause) const {
    const RunResult result = command(query);
    EXPECT_EQ(result.status, 2) << query;
    EXPECT_EQ(result.out, "") << query;
    EXPECT_THAT(result.err, HasSubstr(cause)) << query;
  }

  std::string ask(const std::string& query, const reports::Style& style) const {
    reports::Arguments arguments;
    arguments.add("query", query);
    store::Reader reader(path);
    return reports::sql_report().prepare(arguments, style)(reader).body;
  }

  TempFolder folder;
  std::string path = folder.file("game.tickline");
  std::unique_ptr<store::Writer> writer;
};

TEST_F(Sql, PrintsATableCsvOrJson) {
  const std::string query = "SELECT name, duration_ns, label FROM zones WHERE depth = 1";
  const RunResult table = command(query);
  EXPECT_EQ(table.out,
            "name     duration_ns  label\n"
            "think             20  NULL\n"
            "load %s          200  load a,b.wav\n");
  EXPECT_THAT(table.err, HasSubstr("unfinished_zones"));
  EXPECT_EQ(command(query, {"--csv"}).out,
            "name,duration_ns,label\nthink,20,\nload %s,200,\"load a,b.wav\"\n");
  EXPECT_EQ(command(query, {"--json"}).out,
            "[{\"name\":\"think\",\"duration_ns\":20,\"label\":null},\n"
            "{\"name\":\"load %s\",\"duration_ns\":200,\"label\":\"load a,b.wav\"}]\n");
  EXPECT_EQ(command("SELECT 1 WHERE 0", {"--json"}).out, "[]\n");
  EXPECT_EQ(command("SELECT 0.5 a, x'00ff' a, 1e999 a; -- done", {"--json"}).out,
            "[{\"a\":0.5,\"a:1\":\"x'00ff'\",\"a:2\":null}]\n");
}

TEST_F(Sql, TextStaysText) {
  EXPECT_EQ(
      csv("SELECT '=1+1', ' +x', '-x', '@x', -1, 'a;=b', 'say \"hi\"', '', 'a' || char(10, 9, 13)"),
      "'=1+1,' +x,'-x,'@x,-1,\"a;=b\",\"say \"\"hi\"\"\",\"\",\"a\n\t\\x0d\"\n");
  EXPECT_THAT(command("SELECT 1 AS '=x'", {"--csv"}).out, StartsWith("'=x\n"));
  for (const std::vector<std::string>& options :
       {std::vector<std::string>{}, {"--csv"}, {"--json"}}) {
    const std::string out = command("SELECT char(27, 155) || '[2J' AS '\x1b'", options).out;
    EXPECT_THAT(out, HasSubstr("\\u009b[2J"));
    EXPECT_THAT(out, Not(HasSubstr("\x1b")));
  }
}

TEST_F(Sql, ARangeNarrowsTablesAndViews) {
  const std::string query =
      "SELECT (SELECT count(*) FROM zones), (SELECT sum(total_ns) FROM site_stats), "
      "(SELECT count(*) FROM frames), (SELECT count(*) FROM gaps)";
  EXPECT_EQ(csv(query), "4,620,2,1\n");
  EXPECT_EQ(csv(query, {"--from", "50", "--to", "110"}), "1,300,1,1\n");
  EXPECT_EQ(csv(query, {"--from", "101"}), "1,200,0,0\n");
}

TEST_F(Sql, StreamsAResultThatNeverEnds) {
  for (const char* format : {"", "--csv", "--json"}) {
    const RunResult result =
        run({"sh", "-c", R"("$0" sql "$1" "$2" $3 | head -n 50000)", binary_path("bin/tickline"),
             path, fmt::format("{} SELECT i FROM n", kCounting), format});
    EXPECT_THAT(result.out, HasSubstr("49999")) << result.err;
  }
}

TEST_F(Sql, OnlyReads) {
  const std::string before = read_file(path);
  for (const char* query :
       {"DELETE FROM sites", "UPDATE sites SET name = '' RETURNING id", "CREATE TEMP TABLE t(a)",
        "DROP VIEW frames", "ATTACH 'other.db' AS other", "VACUUM INTO 'copy.db'", "COMMIT",
        "PRAGMA journal_mode = WAL", "PRAGMA writable_schema = ON", "SELECT * FROM pragma_optimize",
        "SELECT load_extension('x')", "SELECT fts3_tokenizer('simple')", "REINDEX", "ANALYZE"}) {
    expect_refusal(query, "read-only");
  }
  expect_refusal("UPDATE sqlite_temp_master SET sql = ''", "may not be modified");
  expect_refusal("SELECT 1; SELECT 2", "one SQL statement");
  expect_refusal("SELECT 1; DELETE FROM sites", "one SQL statement");
  EXPECT_EQ(read_file(path), before);
  EXPECT_THAT(folder.names(), testing::ElementsAre("game.tickline"));

  EXPECT_THAT(csv("PRAGMA table_info(zones)"), HasSubstr("duration_ns"));
  EXPECT_THAT(csv("PRAGMA table_list"), HasSubstr("plot_samples"));
  EXPECT_EQ(csv("SELECT name FROM pragma_table_info('links') LIMIT 1"), "from_track_id\n");
  EXPECT_EQ(csv("SELECT sum(value) FROM json_each('[1, 2]')"), "3\n");
}

TEST_F(Sql, SaysWhatIsWrongWithAQuery) {
  expect_refusal("SELEC 1", "syntax error");
  expect_refusal("SELECT nothing_here FROM zones", "no such column: nothing_here");
  expect_refusal(" ; ", "empty");
  expect_refusal("SELECT ?", "parameter");
  expect_refusal("SELECT abs(-9223372036854775808)", "overflow");
  EXPECT_THAT(command("SELECT 1", {"--csv", "--json"}).err, HasSubstr("only one"));
}

TEST_F(Sql, RunsNoneOfTheCapturesOwnSql) {
  edit(
      "DROP VIEW frames; DROP VIEW messages; DROP VIEW site_stats; DROP VIEW gaps;"
      "CREATE VIEW frames AS SELECT 0 WHERE 0; CREATE TABLE messages(text);"
      "CREATE VIEW zones AS SELECT 0 WHERE 0; CREATE VIRTUAL TABLE words USING fts4(text);"
      "CREATE TABLE notes AS SELECT 'mine'");
  EXPECT_EQ(
      csv("SELECT (SELECT count(*) FROM zones), (SELECT count(*) FROM frames), (SELECT text FROM "
          "messages), (SELECT count(*) FROM site_stats), (SELECT reason FROM gaps), * FROM notes"),
      "4,2,late,3,paused,mine\n");
  expect_refusal("SELECT * FROM main.frames", "prohibited");
  expect_refusal("SELECT * FROM words", "no such module");
}

TEST_F(Sql, NamesTheFileWhenABlockIsDamaged) {
  edit("UPDATE packs SET data = zeroblob(length(data))");
  expect_refusal("SELECT * FROM zones", "game.tickline: the capture is damaged");
}

TEST_F(Sql, HasLimitsOverHttp) {
  const auto numbers = [&](const char* rest) {
    return ask(fmt::format("{} SELECT {}", kCounting, rest), {.json = true, .over_http = true});
  };
  EXPECT_EQ(nlohmann::json::parse(numbers("i FROM n LIMIT 10000")).size(), 10'000);
  EXPECT_THAT([&] { numbers("i FROM n"); },
              ThrowsMessage<reports::UsageError>(HasSubstr("10,000 rows")));
  EXPECT_THAT([&] { numbers("hex(zeroblob(500000)) FROM n"); },
              ThrowsMessage<reports::UsageError>(HasSubstr("16 MiB")));
  EXPECT_THAT([&] { numbers("max(i) FROM n"); },
              ThrowsMessage<reports::UsageError>(HasSubstr("5 s")));
}

TEST_F(Sql, TheRecipesWork) {
  const std::vector<std::string> recipes = code_blocks("sql");
  ASSERT_EQ(recipes.size(), kRecipeAnswers.size());
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    EXPECT_EQ(csv(recipes[i]), kRecipeAnswers.at(i)) << recipes[i];
  }
}

class Extension : public Sql {
 protected:
  void SetUp() override {
#ifdef TICKLINE_SANITIZED
    GTEST_SKIP() << "a sanitized library loads only into a sanitized program";
#endif
    Sql::SetUp();
  }

  RunResult shell(const std::string& file, const std::string& query) const {
    return run({"sqlite3", "-json", "-readonly", file, ".load " + library, query});
  }

  // The system's Python, because one that a user built may be unable to load extensions.
  static constexpr const char* kPython = "/usr/bin/python3";
  std::string library = binary_path("lib/tickline_sqlite");
};

TEST_F(Extension, GivesTheShellWhatTheCommandGives) {
  for (const std::string& recipe : code_blocks("sql")) {
    const RunResult result = shell(path, recipe);
    ASSERT_EQ(result.err, "") << recipe;
    EXPECT_EQ(nlohmann::json::parse(result.out),
              nlohmann::json::parse(command(recipe, {"--json"}).out));
  }
}

TEST_F(Extension, RunsTheManualsPython) {
  std::string script = code_blocks("python").at(0);
  const std::string installed = "/usr/local/lib/tickline_sqlite";
  script.replace(script.find(installed), installed.size(), library);
  const RunResult result = run({kPython, "-c", script}, {.folder = folder.path()});
  EXPECT_EQ(result.out, "frame 2\nload %s 1\nthink 1\n") << result.err;
}

TEST_F(Extension, FollowsACaptureThatGrows) {
  start_recording();
  const ChildProcess python({kPython, source_path("tests/sql/follow.py"), library, path});
  python.wait_for_output("main 4\n");
  const TrackId track = writer->add_track({.name = "newcomer"});
  writer->add_zone_events(
      track, std::array{ZoneEvent::begin(500, writer->add_site({"new"})), ZoneEvent::end(600)});
  writer->commit();
  EXPECT_EQ(python.wait_for_output("newcomer 1\n"), "main 4\nnewcomer 1\n");
}

TEST_F(Extension, TurnsFailuresIntoSqlErrors) {
  const auto expect_error = [&](const std::string& file, const char* query, const char* cause) {
    const RunResult result = shell(file, query);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr(cause));
  };
  expect_error(":memory:", "SELECT * FROM zones", "not a Tickline capture");
  expect_error(path, "CREATE TEMP VIEW Tracks AS SELECT * FROM zones; SELECT * FROM zones",
               "temp.tracks hides");
  edit("UPDATE packs SET data = zeroblob(length(data))");
  expect_error(path, "SELECT * FROM zones", "the capture is damaged");
  edit("DROP TABLE blocks; CREATE VIEW blocks AS SELECT * FROM zones");
  expect_error(path, "SELECT * FROM zones", "'blocks' is missing or was changed");
  edit("PRAGMA user_version = 999");
  expect_error(path, "SELECT * FROM zones", "use a newer tickline");
}

TEST_F(Extension, ExportsOnlyItsEntryAndBringsNoSqlite) {
  const std::string file = library + ".so";
  EXPECT_EQ(run({"nm", "-Dj", "--defined-only", file}).out, "sqlite3_ticklinesqlite_init\n");
  EXPECT_THAT(run({"nm", "-Dj", "--undefined-only", file}).out, Not(HasSubstr("sqlite3")));
  EXPECT_THAT(run({"readelf", "-d", file}).out,
              testing::AllOf(HasSubstr("libzstd"), Not(HasSubstr("libsqlite3"))));
}

}  // namespace
}  // namespace tickline::test
