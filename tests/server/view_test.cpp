#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <future>

#include "server/client.hpp"
#include "store/writer.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::Not;

constexpr const char* kTrace = R"([
  {"ph": "X", "name": "a=b & c", "pid": 1, "tid": 1, "ts": 0, "dur": 9},
  {"ph": "X", "name": "inner", "pid": 1, "tid": 1, "ts": 2, "dur": 3},
  {"ph": "X", "name": "other", "pid": 1, "tid": 2, "ts": 4, "dur": 1},
  {"ph": "X", "name": "third", "pid": 1, "tid": 3, "ts": 4, "dur": 2}])";

class Viewing : public testing::Test {
 protected:
  TempFolder folder;
  std::string trace = folder.write("trace.json", kTrace);
};

void expect_error(const Response& response, int status, const std::string& cause) {
  EXPECT_EQ(response.status, status) << response.body;
  EXPECT_THAT(response.body, AllOf(testing::StartsWith(R"({"error":")"), HasSubstr(cause)));
}

TEST_F(Viewing, PrintsItsUrlAndEndsInGoodOrderOnCtrlC) {
  View view(trace);
  EXPECT_EQ(view.first_line, fmt::format("http://127.0.0.1:{}/\n", view.port));
  EXPECT_THAT(view.get("/api/v1/status").body, HasSubstr(R"("name":"trace.json","live":false)"));
  kill(view.process.pid(), SIGINT);
  EXPECT_EQ(view.process.wait().status, 0);
}

TEST_F(Viewing, ARouteAnswersAsItsCommandDoes) {
  const View view(trace);
  const std::vector<std::pair<std::string, std::vector<std::string>>> twins{
      {"stats?from=1us&to=1s", {"stats", "--from", "1us", "--to", "1s"}},
      {"stats?thread=2&thread=3", {"stats", "--thread", "2", "--thread", "3"}},
      {"tree?bottom-up=1", {"tree", "--bottom-up"}},
      {"tree?bottom-up=0", {"tree"}},
      {"tree?callees=a=b+%26%20c", {"tree", "--callees", "a=b & c"}}};
  for (auto [route, words] : twins) {
    words.insert(words.end(), {trace, "--json"});
    const Response response = view.get("/api/v1/" + route);
    EXPECT_EQ(response.body, run_tickline(words).out) << route;
    EXPECT_THAT(response.head, HasSubstr("Content-Type: application/json"));
  }
}

TEST_F(Viewing, ABadParameterIs400WithItsCause) {
  const View view(trace);
  expect_error(view.get("/api/v1/stats?form=1"), 400, "unknown parameter 'form'");
  expect_error(view.get("/api/v1/stats?from=soon"), 400, "'soon' is not a time");
  expect_error(view.get("/api/v1/stats?from=%zz"), 400, "bad % escape");
  expect_error(view.get("/api/v1/stats?thread=%ff"), 400, "no thread matches");
  expect_error(view.get("/api/v1/tree?callers=nobody"), 400, "no zone is named 'nobody'");
  expect_error(view.get("/api/v1/tree?bottom-up=maybe"), 400, "'maybe' is not 1 or 0");
  expect_error(view.get("/api/v1/sql"), 400, "'query' is missing");
  expect_error(view.get("/api/v1/links?from=5&to=1"), 400, "later than");
  expect_error(view.get("/api/v1/sql?query=SELECT+*+FROM+nothing_here"), 400, "nothing_here");
  expect_error(view.get("/api/v1/timeline?tracks=z99"), 400, "'z99' is not a lane");
  expect_error(view.get("/api/v1/status?x"), 400, "unknown parameter 'x'");
  expect_error(view.get("/api/v1/statz"), 404, "unknown route 'statz'");
  expect_error(view.get("/api/v1/stats?filter=" + std::string(9000, 'x')), 414, "8 KiB");
  EXPECT_EQ(view.get("/api/v1/stats").status, 200);
}

TEST_F(Viewing, ATraceServesManyClientsAndLeavesNothingBehind) {
  const TempFolder scratch;
  const View view(trace, {}, {.environment = {"TMPDIR=" + scratch.path()}});
  EXPECT_THAT(scratch.names(), IsEmpty());
  const std::string expected = view.get("/api/v1/tree").body;
  std::vector<std::future<void>> clients(8);
  for (auto& client : clients) {
    client = std::async(std::launch::async, [&] {
      for (int i = 0; i < 20; ++i) EXPECT_EQ(view.get("/api/v1/tree").body, expected);
    });
  }
  for (auto& client : clients) client.get();
}

TEST_F(Viewing, EndlessQueriesDoNotHoldUpTheTimeline) {
  const View view(trace);
  std::vector<Connection> askers;
  // Two run and twelve wait, so exactly one is turned away.
  while (askers.size() < 15) {
    askers.emplace_back(view.port).send(get_request(
        "/api/v1/"
        "sql?query=WITH+n(i)+AS+(SELECT+1+UNION+ALL+SELECT+i+FROM+n)+SELECT+max(i)+FROM+n"));
  }
  const auto has_answer = [](const Connection& asker) { return asker.has_answer(); };
  ASSERT_TRUE(eventually([&] { return std::any_of(askers.begin(), askers.end(), has_answer); }));
  EXPECT_THAT(std::find_if(askers.begin(), askers.end(), has_answer)->receive_all(),
              testing::StartsWith("HTTP/1.1 503"));

  EXPECT_EQ(view.get("/api/v1/timeline").status, 200);
  EXPECT_GT(std::count_if(askers.begin(), askers.end(), std::not_fn(has_answer)), 6);

  askers.clear();
  EXPECT_TRUE(eventually([&] { return view.get("/api/v1/stats").status == 200; }));
}

TEST_F(Viewing, TooManyLabelsAreRefusedBeforeTheyFillMemory) {
  const auto writer = store::Writer::create(folder.file("labels.tickline"));
  const TrackId track = writer->add_track({.process = writer->add_process({"1", "game"})});
  const SiteId site = writer->add_site({"load %d"});
  for (Nanos number = 0; number < 60'000; ++number) {
    const TextId label = writer->add_text(std::to_string(number));
    writer->add_zone_events(track, std::vector{ZoneEvent::begin(2 * number, site, label),
                                               ZoneEvent::end(2 * number + 1)});
  }
  writer->finish();
  const View view(folder.file("labels.tickline"));
  expect_error(view.get("/api/v1/stats?by=label"), 400, "more than 50000 labels");
  EXPECT_EQ(view.get("/api/v1/stats?by=label&to=100").status, 200);
}

TEST_F(Viewing, BodiesGoOutWholeAndPlain) {
  const View view(trace);
  for (const char* route : {"/api/v1/stats", "/api/v1/timeline"}) {
    EXPECT_EQ(view.get(route, {"Accept-Encoding: br, gzip", "Range: bytes=9-99999"}).body,
              view.get(route).body);
  }
  EXPECT_THAT(view.get("/api/v1/timeline").head, HasSubstr("application/octet-stream"));
}

TEST_F(Viewing, RefusesWhatItCannotServe) {
  const View first(trace);
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{trace, "--port", std::to_string(first.port)}, "Address already in use"},
      {{trace, "--port", "65536"}, "is not a port"},
      {{trace, "--listen", "two words"}, "is not an IP address"},
      {{trace, "--token", "a;b"}, "letters, digits"},
      {{trace, "--assets", trace}, "is not a folder"},
      {{folder.file("absent")}, "No such file"}};
  for (auto [words, cause] : cases) {
    words.insert(words.begin(), {"view", "--no-open"});
    const RunResult result = run_tickline(words);
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST_F(Viewing, StartsTheBrowserWithoutAShell) {
  const std::string browser = folder.write("my browser;", "#!/bin/sh\necho \"$@\" >\"$0.url\"\n");
  fs::permissions(browser, fs::perms::owner_all);
  const ChildProcess view({binary_path("bin/tickline"), "view", trace},
                          {.environment = {"BROWSER=" + browser}});
  const std::string url = view.wait_for_output("\n");
  const std::string opened = browser + ".url";
  EXPECT_TRUE(eventually([&] { return fs::exists(opened) && read_file(opened) == url; }));
}

TEST_F(Viewing, TheViewerIsInTheBinary) {
  const View view(trace);
  const Response page = view.get("/");
  if (TICKLINE_HAS_VIEWER == 0) return expect_error(page, 404, "built without its viewer");
  EXPECT_THAT(page.head, AllOf(HasSubstr("Content-Type: text/html"), HasSubstr("nosniff"),
                               HasSubstr("default-src 'none'"), Not(HasSubstr("unsafe-"))));
  const std::size_t start = page.body.find("/assets/", page.body.find("type=\"module\""));
  const Response script = view.get(page.body.substr(start, page.body.find('"', start) - start));
  EXPECT_EQ(script.status, 200);
  EXPECT_THAT(script.head, HasSubstr("Content-Type: text/javascript"));
}

TEST_F(Viewing, NoPathLeadsOutOfTheAssets) {
  fs::create_directories(folder.file("site/part"));
  fs::create_directory(folder.file("site2"));
  folder.write("site/index.html", "hello");
  folder.write("site2/private", "private");
  fs::create_symlink(trace, folder.file("site/link"));
  const View view(trace, {"--assets", folder.file("site/")});
  EXPECT_EQ(view.get("/").body, "hello");
  for (const std::string& path :
       std::vector<std::string>{"/../trace.json", "/%2e%2e%2ftrace.json", "/../site2/private",
                                "/link", "/" + trace, "/part", "/index.html%00.js"}) {
    expect_error(view.get(path), 404, "there is no file");
  }
}

TEST_F(Viewing, OnlyLoopbackHostsAndItsOwnOriginAreServed) {
  const View view(trace);
  for (const std::string host : {"localhost:1", "127.0.0.1", "[::1]:80"}) {
    EXPECT_EQ(view.get("/api/v1/info", {"Host: " + host, "Origin: http://" + host}).status, 200);
  }
  for (const std::string host : {"other.test", "localhost.other.test", "127.0.0.1.test:80", ""}) {
    expect_error(view.get("/api/v1/info", {"Host: " + host}), 403, "is not loopback");
  }
  for (const char* header : {"Origin: http://other.test", "Origin: http://localhost:1",
                             "origin: null", "Sec-Fetch-Site: cross-site"}) {
    expect_error(view.get("/api/v1/info", {header}), 403, "another site");
  }
}

TEST_F(Viewing, ABodyIsNeverTakenForARequest) {
  const View view(trace);
  // The padding is more than the server reads ahead.
  const std::string body = std::string(5000, 'x') + "\r\n" + get_request("/api/v1/info");
  for (const char* line : {"POST /", "GET /", "POST /a?b?c"}) {
    const Connection connection(view.port);
    connection.send(fmt::format("{} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{}",
                                line, body.size(), body));
    const std::string answer = connection.receive_all();
    EXPECT_THAT(answer, testing::StartsWith("HTTP/1.1 40"));
    EXPECT_EQ(answer.rfind("HTTP/1.1"), 0) << answer;
  }
}

TEST_F(Viewing, DiffComparesWithTheBaselineThatItWasStartedWith) {
  const std::string earlier = folder.write(
      "earlier.json", R"([{"ph": "X", "name": "old", "pid": 1, "tid": 1, "ts": 0, "dur": 90}])");
  const View view(trace, {"--baseline", earlier});
  EXPECT_THAT(view.get("/api/v1/status").body, HasSubstr(R"("baseline":"earlier.json")"));
  EXPECT_EQ(view.get("/api/v1/diff?limit=2").body,
            run_tickline({"diff", "earlier.json", "trace.json", "--json", "--limit", "2"},
                         {.folder = folder.path()})
                .out);
  EXPECT_THAT(view.get("/api/v1/diff").body, HasSubstr(R"("status":"gone")"));

  const View alone(trace);
  EXPECT_THAT(alone.get("/api/v1/status").body, HasSubstr(R"("baseline":null)"));
  expect_error(alone.get("/api/v1/diff"), 400, "--baseline");
}

TEST_F(Viewing, NoRequestNamesAFile) {
  const View view(trace, {"--baseline", trace});
  expect_error(view.get("/api/v1/diff?baseline=" + trace), 400, "unknown parameter");
  expect_error(view.get("/api/v1/diff?file=" + trace), 400, "unknown parameter");
  expect_error(view.get("/api/v1/check?junit=" + folder.file("out.xml")), 404, "unknown route");
  EXPECT_FALSE(fs::exists(folder.file("out.xml")));
}

TEST_F(Viewing, OnlyTheGroupsOfARecordingTakeAPost) {
  const View view(trace);
  expect_error(post(view.port, "/api/v1/groups?enable=all"), 400,
               "trace.json is not being recorded");
  expect_error(post(view.port, "/api/v1/groups"), 400, "name a group");
  expect_error(post(view.port, "/api/v1/groups?enable="), 400, "needs the name");
  expect_error(post(view.port, "/api/v1/groups?toggle=all"), 400, "unknown parameter");
  expect_error(post(view.port, "/api/v1/stats"), 405, "only groups");
  expect_error(post(view.port, "/"), 405, "only groups");
  const View guarded(trace, {"--token", "secret"});
  expect_error(post(guarded.port, "/api/v1/groups?enable=all"), 401, "token");
}

TEST_F(Viewing, ATokenIsTradedForACookie) {
  const View view(trace, {"--token", "secret"});
  EXPECT_THAT(view.first_line, testing::EndsWith("/?token=secret\n"));
  for (const char* target : {"/", "/?token=", "/api/v1/info?token=secre", "/?token=secrets"}) {
    expect_error(view.get(target), 401, "token");
  }
  const std::string cookie = fmt::format("tickline_{}=secret", view.port);
  const Response visit = view.get("/?token=secret&measure=1");
  EXPECT_EQ(visit.status, 303);
  EXPECT_THAT(visit.head, AllOf(HasSubstr("Location: ./?measure=1\r\n"),
                                HasSubstr("Set-Cookie: " + cookie + "; Path=/; HttpOnly")));
  EXPECT_EQ(view.get("/api/v1/info", {"Cookie: a=b; " + cookie}).status, 200);
  EXPECT_EQ(view.get("/api/v1/info", {"Cookie: " + cookie + "x"}).status, 401);
  EXPECT_EQ(view.get("/api/v1/info", {"Authorization: Bearer secret"}).status, 200);
  EXPECT_EQ(view.get("/api/v1/info?token=secret").status, 200);
}

// Server and client live in a new network namespace, whose one interface is its own loopback.
TEST_F(Viewing, AnyOtherAddressNeedsAToken) {
  if (run({"unshare", "--map-root-user", "--net", "true"}).status != 0) {
    GTEST_SKIP() << "this system does not let users make a network namespace";
  }
  const std::string script = folder.write("visit.sh", R"sh(set -e
    PATH=$PATH:/usr/sbin:/sbin
    ip link set lo up
    ip address add 192.0.2.1/32 dev lo
    ask() {
      exec 3<>/dev/tcp/192.0.2.1/8000
      printf 'GET /api/v1/info%s HTTP/1.0\r\nHost: devkit:8000\r\n\r\n' "$1" >&3
      head -c 12 <&3
    }
    for address in 192.0.2.1 0.0.0.0; do
      rm -f url; mkfifo url
      "$1" view trace.json --no-open --port 8000 --listen $address >url &
      read -r url <url
      echo "$url $(ask '') $(ask "?${url#*\?}")"
      kill $!; wait $!
    done)sh");
  const RunResult result =
      run({"unshare", "--map-root-user", "--net", "bash", script, binary_path("bin/tickline")},
          {.folder = folder.path()});
  EXPECT_THAT(result.out, MatchesRegex("(http://(192.0.2.1|127.0.0.1):8000/[?]token=[0-9a-f]{32} "
                                       "HTTP/1.1 401 HTTP/1.1 200\n){2}"))
      << result.err;
  EXPECT_THAT(result.err, HasSubstr("is open to other machines"));
}

}  // namespace
}  // namespace tickline::test
