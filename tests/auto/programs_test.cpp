// Programs that were written to meet each wrapper.

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "automatic.hpp"

namespace tickline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

constexpr std::int64_t kMs = 1'000'000;

TEST_F(Automatic, EachWaitHasItsHolderOrItsWaker) {
  ASSERT_EQ(record({built("auto_waits")}).status, 0);
  EXPECT_THAT(
      column("SELECT t.name || ' ' || action || iif(is_shared, ' shared ', ' ') || e.name FROM "
             "lock_events e JOIN tracks t ON t.id = track_id"),
      UnorderedElementsAre(
          "main wait world", "saver hold world", "main wait mutex in take_from_heap",
          "saver hold mutex in take_from_heap", "main wait table", "saver hold shared table",
          "main wait loaded", "saver notify loaded", "main timed_out_wait loaded", "main wait jobs",
          "saver notify jobs", "main wait marked by hand", "main hold marked by hand",
          "main wait join", "saver notify join"));
  EXPECT_THAT(column("SELECT count(*) FROM lock_events w JOIN lock_events h USING (address) WHERE "
                     "w.action = 'wait' AND h.action = 'hold' AND w.track_id != h.track_id AND "
                     "h.start_ns <= w.start_ns AND h.start_ns + h.duration_ns BETWEEN w.start_ns "
                     "AND w.start_ns + w.duration_ns"),
              ElementsAre("3"));
  const nlohmann::json locks = report({"locks"})["locks"];
  ASSERT_EQ(locks.size(), 4U);
  for (const nlohmann::json& lock : locks)
    EXPECT_EQ(lock["contended_share"].is_null(), lock["name"] != "marked by hand");
  EXPECT_THAT(column("SELECT depth || name FROM zones"), ElementsAre("0by hand", "1sleep"));
  EXPECT_THAT(column("SELECT count(*) FROM processes"), ElementsAre("1"));
  EXPECT_THAT(warning_codes(), IsEmpty());

  ASSERT_EQ(record({built("auto_waits")}, {"--disable", "Auto waits"}).status, 0);
  EXPECT_THAT(column("SELECT DISTINCT name FROM lock_events"), ElementsAre("marked by hand"));
}

TEST_F(Automatic, TheProgramBehavesAsBefore) {
  const RunResult plain = run({built("auto_behaviour")}, {.folder = folder.path()});
  ASSERT_EQ(plain.status, 5);
  ASSERT_THAT(plain.out, HasSubstr("cleaned up after condition, unlock gives 0\ncancelled"));
  const RunResult recorded = record({built("auto_behaviour")});
  EXPECT_EQ(recorded.status, 5);
  EXPECT_EQ(recorded.out, plain.out);

  const std::string data = std::filesystem::canonical(folder.file("data"));
  EXPECT_THAT(column("SELECT DISTINCT label FROM zones WHERE path = 'files'"),
              IsSupersetOf({"write " + data, "read " + data, "sync " + data}));
  // Only the sleep that a signal handler jumped out of did not end, and nothing later is inside it.
  EXPECT_THAT(column("SELECT name FROM unfinished_zones"), ElementsAre("sleep"));
  EXPECT_THAT(column("SELECT depth FROM zones WHERE name = 'sync %s'"), ElementsAre("0", "0"));
  EXPECT_THAT(column("SELECT name FROM processes"),
              UnorderedElementsAre("auto_behaviour", "auto_behaviour", "sh"));
}

TEST_F(Automatic, KnowsWhatEachDescriptorIsNow) {
  ASSERT_EQ(record({built("auto_descriptors")}).status, 0);
  EXPECT_THAT(column("SELECT substr(label, -2) FROM zones ORDER BY start_ns"),
              ElementsAre("/a", "/b", "/c", "/d", "/e"));
  EXPECT_EQ(std::filesystem::status(folder.file("a")).permissions(), std::filesystem::perms{0600});
  EXPECT_THAT(column("SELECT name FROM steps WHERE kind = 'serve' AND finished AND NOT has_error"),
              ElementsAre("GET /half-closed"));
}

TEST_F(Automatic, AWorkerWhoseJobAnotherTookGetsNoTransaction) {
  ASSERT_EQ(record({built("auto_pool")}).status, 0);
  EXPECT_THAT(column("SELECT name FROM steps"), Contains("sleep"));
  for (const char* theft : {"before", "after"}) {
    ASSERT_EQ(record({built("auto_pool"), theft}).status, 0);
    EXPECT_THAT(column("SELECT name FROM steps"),
                testing::AllOf(Contains("job"), Not(Contains("sleep"))));
  }
}

TEST_F(Automatic, SaysWhyItCannotAttach) {
  const std::string why = "cannot attach to " + built("auto_static") + ": it is statically linked";
  RunResult result = record({built("auto_static")});
  EXPECT_EQ(result.status, 7);
  EXPECT_THAT(result.err, HasSubstr(why));
  EXPECT_THAT(warning_codes(), Contains("not_instrumented"));

  result = record({"sh", "-c", built("auto_static") + "; env -i /bin/true"});
  EXPECT_THAT(result.err, HasSubstr(why));
  EXPECT_THAT(result.err, HasSubstr("/bin/true: it was started with an environment that lacks"));

  EXPECT_THAT(record({"env", "LD_PRELOAD=", "/bin/true"}).err, HasSubstr("lacks its LD_PRELOAD"));

  const std::string script = folder.write("script", "#! " + built("auto_static") + " x\n");
  chmod(script.c_str(), 0700);
  EXPECT_THAT(record({script}).err, HasSubstr("statically linked"));
  EXPECT_THAT(record({"true"}).err, Not(HasSubstr("cannot attach")));
}

TEST_F(Automatic, SaysThatAProgramIsSetUserId) {
  std::string program = "/usr/bin/passwd";
  if (geteuid() == 0) {
    std::filesystem::copy_file("/bin/true", program = folder.file("true"));
    ASSERT_EQ(chown(program.c_str(), 65534, 65534), 0);
    chmod(program.c_str(), 04755);
  }
  if (run({"sh", "-c", "test -u $0 && ! findmnt -no OPTIONS -T $0 | grep -q nosuid", program})
          .status != 0) {
    GTEST_SKIP() << "no set-user-ID program here";
  }
  EXPECT_THAT(record({program, "--help"}).err, HasSubstr("it is set-user-ID"));
}

TEST_F(Automatic, RefusesBadOptions) {
  EXPECT_THAT(record({"true"}, {"--auto-store", "query,cookies"}).err,
              HasSubstr("a list of query"));
  EXPECT_THAT(record({"true"}, {"--function-depth", "0"}).err, HasSubstr("from 1 to 65535"));
  EXPECT_THAT(run_tickline({"record", "--functions", "f", "true"}, {.folder = folder.path()}).err,
              HasSubstr("--functions needs --auto"));
  EXPECT_THAT(folder.names(), IsEmpty());
}

TEST_F(Automatic, WorksFromAFolderWithASpace) {
  const std::filesystem::path prefix = folder.file("my tools");
  for (const char* file : {"bin/tickline", "lib/tickline/libtickline_auto.so"}) {
    if (std::filesystem::exists(prefix)) {
      EXPECT_THAT(run({prefix / "bin/tickline", "record", "--auto", "-o", capture, "true"}).err,
                  HasSubstr("--auto needs "));
    }
    std::filesystem::create_directories((prefix / file).parent_path());
    std::filesystem::copy_file(binary_path(file), prefix / file);
  }
  run({prefix / "bin/tickline", "record", "--auto", "-o", capture, "sleep", "0.001"});
  EXPECT_THAT(column("SELECT name FROM zones"), ElementsAre("sleep"));
}

class AutoHttp : public Automatic {
 protected:
  RunResult call(Lines client, const Lines& options = {}) const {
    client.insert(client.begin(), {built("auto_service"), built("auto_client")});
    return record(client, options);
  }

  Lines outcomes(const std::string& kind) const {
    return column(
        "SELECT name || ' ' || ifnull((SELECT value FROM step_attributes a WHERE a.trace_id = "
        "s.trace_id AND a.step_id = s.step_id AND key = 'http.response.status_code'), '-') || "
        "iif(has_error, ' error', '') FROM steps s WHERE finished AND kind = '" +
        kind + "' ORDER BY start_ns");
  }
};

TEST_F(AutoHttp, AClientAServerAndADatabaseGiveOneBreakdown) {
  EXPECT_EQ(call({"post"}).out, "hellohello\n2 connected\n");
  const nlohmann::json post = group("POST /users/{id}");
  EXPECT_EQ(post["count"], 2);
  // The worker's two rows take 30 ms each, and a new thread sleeps for 20 ms.
  const nlohmann::json& parts = post["breakdown_ns"];
  EXPECT_GE(parts["query"], 60 * kMs);
  EXPECT_GE(parts["server"], 20 * kMs);
  for (const char* part : {"connect", "uplink", "downlink"}) EXPECT_GT(parts[part], 0) << part;
  Lines path;
  for (const nlohmann::json& step : post["critical_path"])
    path.push_back(step["service"].get<std::string>() + " " + step["name"].get<std::string>());
  EXPECT_THAT(path, IsSupersetOf({"auto_service SELECT users", "auto_service sleep",
                                  "auto_client connect"}));
  EXPECT_THAT(texts_with("dawdle"), ElementsAre("SELECT dawdle() FROM users WHERE name != ?"));
  EXPECT_THAT(column("SELECT count(DISTINCT trace_id) FROM steps"), ElementsAre("2"));
  EXPECT_THAT(column("SELECT name FROM steps WHERE NOT finished"), IsEmpty());
  EXPECT_THAT(warning_codes(), IsEmpty());
}

TEST_F(AutoHttp, StoresNoSecretUnlessAsked) {
  const Lines client{"post", "X-Other: argument-secret"};
  call(client);
  EXPECT_THAT(texts_with("secret"), IsEmpty());
  call(client, {"--auto-store", "query"});
  EXPECT_THAT(texts_with("secret"), ElementsAre("token=query-secret"));
  call(client, {"--auto-store", "headers,body"});
  EXPECT_THAT(column("SELECT key || ' ' || count(*) FROM step_attributes WHERE instr(value, "
                     "'secret') GROUP BY key"),
              ElementsAre("http.request.body 4", "http.request.header.x-key 4",
                          "http.request.header.x-other 4"));
  call(client, {"--auto-store", "arguments"});
  EXPECT_THAT(texts_with("secret"), testing::Each(testing::EndsWith("argument-secret")));
  EXPECT_THAT(texts_with("secret"), Not(IsEmpty()));
}

TEST_F(AutoHttp, ARequestThatWaitsInTheSocketIsQueued) {
  call({"/busy"});
  EXPECT_GE(group("GET /busy")["breakdown_ns"]["queue"], 70 * kMs);
}

TEST_F(AutoHttp, FollowsTheMultiInterface) {
  EXPECT_EQ(call({"multi"}).out, "hellohellohello\n3 connected\n");
  EXPECT_EQ(outcomes("request"), Lines(3, "GET /parallel 200"));
  EXPECT_GE(group("GET /parallel")["breakdown_ns"]["queue"], 50 * kMs);
  EXPECT_THAT(column("SELECT count(*) FROM steps s JOIN steps r ON r.trace_id = s.trace_id AND "
                     "r.step_id = s.parent_id WHERE s.kind = 'serve'"),
              ElementsAre("3"));
}

TEST_F(AutoHttp, KnowsEachWayThatAReplyEnds) {
  call({"endings"});
  const Lines expected{"GET /open-ended 200", "GET /drop - error", "HEAD /head 200"};
  EXPECT_EQ(outcomes("request"), expected);
  EXPECT_EQ(outcomes("serve"), expected);
}

TEST_F(AutoHttp, AddsTheHeadersUnlessTheProgramHasItsOwn) {
  EXPECT_THAT(call({"/echo"}).out,
              testing::ContainsRegex("traceparent: 00-[0-9a-f]{32}-[0-9a-f]{16}-01\r\n"
                                     "tracestate: tl=1.*\r\nX-Key: header-secret\r\n"));
  const std::string trace = "0123456789abcdef0123456789abcdef";
  EXPECT_THAT(call({"/echo", "TraceParent: 00-" + trace + "-00000000000000b2-01"}).out,
              Not(HasSubstr("traceparent")));
  EXPECT_THAT(
      column("SELECT kind || ' ' || trace_id FROM steps WHERE kind IN ('request', 'serve')"),
      ElementsAre("serve " + trace));
}

TEST_F(AutoHttp, RequestsThatTheProgramsTrackThemselvesCountOnce) {
  const RunResult result = record({"sh", "-c", R"(
      mkfifo input port
      "$0" --database photos.db <input >port &
      exec 3>input 4<port
      read -r number <&4
      no_proxy='*' "$1" plain "http://127.0.0.1:$number/newest" 3>&-
      exec 3>&-
      wait)",
                                   binary_path("bin/photos_service"), built("http_client")});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(column("SELECT kind FROM steps WHERE kind IN ('request', 'serve')"),
              UnorderedElementsAre("request", "serve", "request", "serve"));
  EXPECT_THAT(column("SELECT count(DISTINCT trace_id) FROM steps"), ElementsAre("1"));
  EXPECT_THAT(column("SELECT DISTINCT p.name FROM steps s JOIN steps p ON p.trace_id = s.trace_id "
                     "AND p.step_id = s.parent_id WHERE s.name = 'SELECT photos'"),
              ElementsAre("load photos"));
}

// Its own writes to the spool are not the program's.
TEST_F(Automatic, WorksWithASpoolInPlaceOfARecorder) {
  const RunResult result =
      run({"sleep", "0.6"},
          {.environment = {"LD_PRELOAD=" + binary_path("lib/tickline/libtickline_auto.so"),
                           "TICKLINE_AUTO=on", "TICKLINE_SPOOL=" + folder.file("spool")}});
  EXPECT_EQ(result.err, "");
  ASSERT_EQ(run_tickline({"import", folder.file("spool"), "-o", capture}).status, 0);
  EXPECT_THAT(column("SELECT name FROM zones"), ElementsAre("sleep"));
  EXPECT_THAT(column("SELECT command FROM processes"), ElementsAre("sleep"));
}

class AutoFunctions : public Automatic {
 protected:
  // A dot for each level, and "!" if it is unfinished.
  Lines outline(Lines arguments, const Lines& options = {}) const {
    arguments.insert(arguments.begin(), built("auto_functions"));
    EXPECT_EQ(record(arguments, options).status, 0);
    return column(
        "SELECT substr('.....', 1, depth) || replace(name, '(anonymous namespace)::', '') || "
        "iif(finished, '', '!') FROM (SELECT * FROM zones UNION ALL SELECT * FROM "
        "unfinished_zones) "
        "ORDER BY zone_index");
  }
};

TEST_F(AutoFunctions, NestWithZonesThatWerePlacedByHand) {
  EXPECT_THAT(outline({}), ElementsAre("main", ".game::Mesh::draw(int) const", "..by hand",
                                       "...game::leaf()", "...game::leaf()"));
  EXPECT_THAT(column("SELECT file FROM sites WHERE name = 'game::leaf()'"),
              ElementsAre(testing::EndsWith("functions.cpp")));
  EXPECT_THAT(warning_codes(), IsEmpty());
}

TEST_F(AutoFunctions, AreFilteredByNameDepthAndDuration) {
  EXPECT_THAT(outline({}, {"--skip-functions", "game::Mesh::draw", "--skip-functions", "main"}),
              ElementsAre("by hand", ".game::leaf()", ".game::leaf()"));
  EXPECT_THAT(outline({}, {"--functions", "game::*", "--skip-functions", "*leaf"}),
              ElementsAre("game::Mesh::draw(int) const", ".by hand"));
  EXPECT_THAT(outline({}, {"--function-depth", "2"}),
              ElementsAre("main", ".game::Mesh::draw(int) const", "..by hand"));
  EXPECT_THAT(outline({"slow"}, {"--function-min", "199ms", "--skip-functions", "pass_on"}),
              ElementsAre("main", ".game::slow()", "..sleep"));
}

TEST_F(AutoFunctions, KeepTheirParentsAfterAJumpOrAnException) {
  const Lines lines = outline({"escape"});
  ASSERT_EQ(lines.size(), 7U);
  EXPECT_THAT(Lines(lines.begin(), lines.begin() + 4),
              ElementsAre("main", ".pass_on(void (*)())!", "..jump()!", ".game::leaf()"));
#ifndef __clang__
  EXPECT_THAT(Lines(lines.begin() + 4, lines.end()),
              ElementsAre(".pass_on(void (*)())", "..throw_one()", ".game::leaf()"));
#endif
}

TEST_F(AutoFunctions, OfAPlugInAreNotTakenForThoseOfTheOneBefore) {
  std::filesystem::copy_file(built("libauto_plugin_second.so"), folder.file("second.so"));
  EXPECT_THAT(
      outline({built("libauto_plugin_first.so"), "./second.so"}, {"--skip-functions", "call*"}),
      ElementsAre("main", ".run", "..first", ".run", "..second"));
}

TEST_F(AutoFunctions, ThatAreTooDeepAreLeftOutAloud) {
  EXPECT_THAT(outline({"deep"}, {"--skip-functions", "descend"}),
              ElementsAre("main", ".game::leaf()"));
  EXPECT_THAT(warning_codes(), ElementsAre("calls_too_deep"));
}

TEST_F(Automatic, AnInputEventOfSdlLastsUntilThePresent) {
  if (!std::filesystem::exists(built("auto_sdl"))) GTEST_SKIP() << "no SDL2";
  ASSERT_EQ(record({built("auto_sdl")}, {}, {"SDL_VIDEODRIVER=dummy", "SDL_RENDER_DRIVER=software"})
                .status,
            0);
  EXPECT_EQ(report({"frames"})["sets"][0]["count"], 4);
  EXPECT_THAT(
      column("SELECT name FROM steps WHERE kind IN ('action', 'abandon') ORDER BY start_ns"),
      UnorderedElementsAre("mouse motion", "mouse button down", "key down", "abandon"));
  const nlohmann::json click = group("mouse button down")["breakdown_ns"];
  EXPECT_GE(click["queue"], 8 * kMs);
  EXPECT_GE(click["app"], 300 * kMs);
  EXPECT_GT(click["render"], 0);
  EXPECT_EQ(report({"why", "--set", "SDL", "--index", "0"})["causes"][0]["name"], "sleep");
}

TEST_F(Automatic, WhyNamesTheHolderOfAMutexOfStd) {
  if (!std::filesystem::exists(built("auto_late_frame"))) GTEST_SKIP() << "no SDL2";
  ASSERT_EQ(record({built("auto_late_frame")}, {},
                   {"SDL_VIDEODRIVER=dummy", "SDL_RENDER_DRIVER=software"})
                .status,
            0);
  EXPECT_THAT(column("SELECT DISTINCT name FROM lock_events"),
              IsSupersetOf({"mutex in World::draw()", "condition in World::idle()"}));
  EXPECT_THAT(report({"why", "--set", "SDL", "--index", "4"})["causes"][0].dump(),
              testing::AllOf(HasSubstr("mutex in World::draw()"), HasSubstr("saver")));
}

}  // namespace
}  // namespace tickline::test
