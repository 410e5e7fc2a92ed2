// Commands that the system keeps short of threads, address space or temporary files.

#include <sys/resource.h>

#include <deque>

#include "capped.hpp"
#include "go/trace_writer.hpp"
#include "server/client.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kTrace = R"([{"ph":"X","name":"a","pid":1,"tid":1,"ts":1,"dur":1}])";

RunOptions with_address_space(std::size_t limit_bytes, std::size_t stack_bytes = 8 * kMiB) {
  return {.before_exec = [=] {
    const rlimit stack{stack_bytes, stack_bytes};
    const rlimit space{limit_bytes, limit_bytes};
    if (setrlimit(RLIMIT_STACK, &stack) != 0 || setrlimit(RLIMIT_AS, &space) != 0) _exit(126);
  }};
}

// Only so many stacks fit. `ulimit -u` would not bind root.
RunOptions with_threads(std::size_t count) {
  return with_address_space((1024 * count + 900) * kMiB, 1024 * kMiB);
}

class Scarcity : public Capped {
 protected:
  void SetUp() override {
    if (!under_cap(0).before_exec) GTEST_SKIP() << "a sanitizer needs all the address space";
  }

  RunResult record(std::vector<std::string> words, const RunOptions& options) const {
    words.insert(words.begin(), {"record", "--force", "-o", capture_});
    // It starts one thread.
    words.insert(words.end(), {"--", binary_path("test_programs/leaks"), "zones", "1"});
    return run_tickline(words, options);
  }
};

TEST_F(Scarcity, TheViewerServesMoreConnectionsThanItGetsThreads) {
  for (const std::size_t threads : {0, 1, 2}) {
    const View view(inputs_.write("trace", kTrace), {}, with_threads(threads));
    std::deque<Connection> connections;
    for (int i = 0; i < 6; ++i) connections.emplace_back(view.port);
    for (const Connection& connection : connections) connection.send(get_request("/api/v1/stats"));
    for (const Connection& connection : connections)
      EXPECT_THAT(connection.receive_all(), StartsWith("HTTP/1.1 200")) << threads;
  }
}

TEST_F(Scarcity, AViewerWithoutThreadsKeepsNoConnectionOpen) {
  const View view(inputs_.write("trace", kTrace), {}, with_threads(0));
  const Connection connection(view.port);
  connection.send("GET /api/v1/status HTTP/1.1\r\nHost: localhost\r\n\r\n");
  EXPECT_THAT(connection.receive_all(), HasSubstr("Connection: close"));
}

TEST_F(Scarcity, TracesAreImportedWithoutThreads) {
  GoTrace go;
  go.start(0).at(10, GoType::kRegionBegin, {0, "a", 0}).at(20, GoType::kRegionEnd, {0, "a", 0});
  for (const std::string& trace : {std::string(kTrace), go.end_generation().bytes()}) {
    const RunResult result = run_tickline(
        {"sql", inputs_.write("trace", trace), "--csv", "SELECT name FROM zones WHERE name = 'a'"},
        with_threads(0));
    EXPECT_EQ(result.out, "name\na\n") << result.err;
  }
}

TEST_F(Scarcity, ARecorderWithoutThreadsSaysSoAndTheProgramRunsOn) {
  const RunResult result = run_tickline({"record", "-o", capture_, "echo", "ran"}, with_threads(0));
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(result.out, "ran\n");
  EXPECT_THAT(result.err, AllOf(HasSubstr("cannot start a thread"), HasSubstr("ulimit -u")));
}

TEST_F(Scarcity, AFlightRecorderSavesWithItsOneThread) {
  const RunResult result = record({"--keep", "1s"}, with_threads(1));
  EXPECT_EQ(result.status, 0) << result.err;
  ASSERT_THAT(outputs_.names(), testing::SizeIs(1));
  EXPECT_THAT(run_tickline({"stats", outputs_.file(outputs_.names()[0])}).out, HasSubstr("after"));
}

TEST_F(Scarcity, TheDefaultBufferFitsTheRecordersAddressSpace) {
  const RunResult result = record({}, with_address_space(150 * kMiB));
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(info().at("zones"), 1) << result.err;
}

TEST_F(Scarcity, ABufferThatTheRecorderCannotMapNamesTheWayOut) {
  // The program lifts the limit for itself.
  const RunResult result =
      run({"sh", "-c", R"(ulimit -Sv 200000; exec "$@")", "sh", binary_path("bin/tickline"),
           "record", "--buffer", "1GiB", "-o", capture_, "--", "sh", "-c",
           R"(ulimit -Sv $(ulimit -Hv); exec "$0" zones 1)", binary_path("test_programs/leaks")});
  EXPECT_THAT(result.err, HasSubstr("raise the recorder's `ulimit -v`, or lower --buffer"));
}

TEST_F(Capped, ASortThatFillsTheTemporaryFolderNamesIt) {
  if (run({"unshare", "--map-root-user", "--mount", "true"}).status != 0)
    GTEST_SKIP() << "no right to make namespaces";
  import(kTrace);
  const TempFolder small;
  const std::string sort =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000) "
      "SELECT i, zeroblob(100000) FROM n ORDER BY -i";
  const RunResult result = run({"unshare", "--map-root-user", "--mount", "sh", "-c",
                                R"(mount -t tmpfs -o size=64k none "$TMPDIR" && exec "$@")", "sh",
                                binary_path("bin/tickline"), "sql", capture_, sort},
                               {.environment = {"TMPDIR=" + small.path()}});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("the temporary folder " + small.path() +
                                    " (see TMPDIR): the disk is full"));
}

}  // namespace
}  // namespace tickline::test
