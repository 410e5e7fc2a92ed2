// The programs of a distribution, as they are. A test is skipped where its programs are missing.

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "automatic.hpp"

namespace tickline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;

#define SKIP_WITHOUT(name) \
  if (!is_installed(name)) GTEST_SKIP() << "no " name

int free_port() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t bytes = sizeof address;
  EXPECT_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), bytes), 0);
  getsockname(probe, reinterpret_cast<sockaddr*>(&address), &bytes);
  close(probe);
  return ntohs(address.sin_port);
}

// Runs a program that draws for ever, until it has frames.
std::string frame_set_of(const std::string& program, const std::string& setting,
                         const std::string& capture) {
  ChildProcess recorder({binary_path("bin/tickline"), "record", "--auto", "-o", capture, program},
                        {.environment = {setting}});
  nlohmann::json sets;
  eventually([&] {
    const RunResult frames = run_tickline({"frames", capture, "--json"});
    if (frames.status == 0) sets = nlohmann::json::parse(frames.out)["sets"];
    return !sets.empty();
  });
  kill(recorder.pid(), SIGTERM);
  const RunResult result = recorder.wait();
  return sets.size() == 1 ? sets[0]["name"].get<std::string>() : sets.dump() + result.err;
}

TEST_F(Automatic, CurlAgainstNginx) {
  SKIP_WITHOUT("nginx");
  SKIP_WITHOUT("curl");
  chmod(folder.path().c_str(), 0755);  // Its workers run as nobody.
  folder.write("big.bin", std::string(5'000'000, 'x'));
  std::string temporaries;
  for (const char* kind : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"})
    temporaries += fmt::format("{}_temp_path {};", kind, folder.file(kind));
  const int port = free_port();
  folder.write("nginx.conf",
               fmt::format("daemon off; pid pid; worker_processes 2; events {{}} http {{"
                           "{} access_log off; sendfile on; server {{ listen "
                           "127.0.0.1:{}; root {}; }} }}",
                           temporaries, port, folder.path()));
  const RunResult result = record({"sh", "-c", R"(
      PATH=$PATH:/usr/sbin nginx -e stderr -p . -c nginx.conf &
      until [ -s pid ]; do sleep 0.01; done
      get() { curl -4s --noproxy '*' -H 'Authorization: header-secret' "$@"; }
      get "$0/big.bin?query-secret" "$0/big.bin" | wc -c
      get --parallel -o /dev/null -w '%{http_code}' "$0/missing/[1-4]"
      kill $! && wait)",
                                   fmt::format("http://localhost:{}", port)});
  ASSERT_EQ(result.out, "10000000\n404404404404") << result.err;
  EXPECT_THAT(
      column("SELECT r.service || ' ' || r.name || ' ' || s.service || ' ' || count(*) FROM "
             "steps r JOIN steps s ON s.trace_id = r.trace_id AND s.parent_id = r.step_id "
             "WHERE s.kind = 'serve' AND s.finished AND NOT s.has_error GROUP BY r.name"),
      ElementsAre("curl GET /big.bin nginx 2", "curl GET /missing/{id} nginx 4"));
  EXPECT_THAT(column("SELECT value FROM step_attributes WHERE key = 'tickline.response_bytes' AND "
                     "value > 1000"),
              Lines(4, "5000000"));
  const nlohmann::json parts = group("GET /big.bin")["breakdown_ns"];
  for (const char* part : {"dns", "connect", "uplink", "server", "downlink"})
    EXPECT_GT(parts[part], 0) << part;
  EXPECT_THAT(texts_with("secret"), IsEmpty());
  EXPECT_THAT(warning_codes(), IsEmpty());
}

TEST_F(Automatic, TheShellOfSqlite) {
  SKIP_WITHOUT("sqlite3");
  const RunResult result =
      record({"sqlite3", "-init", "/dev/null", "shop.db", "CREATE TABLE orders(note)",
              ".parameter set :note 'bound-secret'", "INSERT INTO orders VALUES (:note), (2)",
              "select * from orders"});
  EXPECT_EQ(result.out, "bound-secret\n2\n");
  EXPECT_THAT(column("SELECT name || ': ' || label FROM zones WHERE path = 'sqlite'"),
              IsSupersetOf({"INSERT orders: INSERT INTO orders VALUES (:note), (2)",
                            "SELECT orders: select * from orders"}));
  EXPECT_THAT(
      column("SELECT DISTINCT p.name FROM zones z JOIN zones p ON p.zone_index = "
             "z.parent_index AND p.track_id = z.track_id WHERE z.label LIKE 'sync %shop.db'"),
      ElementsAre("CREATE orders", "INSERT orders"));
}

// Python loads SQLite privately, behind a module.
TEST_F(Automatic, SqliteInsidePython) {
  if (run({"/usr/bin/env", "python3", "-c", "import sqlite3"}).status != 0) GTEST_SKIP();
  const RunResult result =
      record({"python3", "-c",
              "import sqlite3; print(sqlite3.connect(':memory:').execute('select ?', "
              "['a-secret']).fetchall())"});
  EXPECT_EQ(result.out, "[('a-secret',)]\n");
  EXPECT_THAT(texts_with("select ?"), ElementsAre("select ?"));
  EXPECT_THAT(texts_with("secret"), IsEmpty());
}

// The threads take turns at the interpreter's lock, which is made of conditions.
TEST_F(Automatic, AThreadOfPythonKeepsToItsOwnWork) {
  if (run({"/usr/bin/env", "python3", "-c", "import sqlite3"}).status != 0) GTEST_SKIP();
  const RunResult result = record({"python3", "-c", R"(
import socket, sqlite3, threading
turns, is_done = 0, False
def query(text): sqlite3.connect(':memory:').execute(text).fetchall()
def tidy():
    global turns
    while not is_done:
        query('select 1 as unrelated')
        turns += 1
def work():
    last = turns + 10
    while turns < last: pass
    query('select 1 as asked_for')
background = threading.Thread(target=tidy)
background.start()
client, server = socket.socketpair()
client.send(b'GET / HTTP/1.1\r\n\r\n')
server.recv(99)
worker = threading.Thread(target=work)
worker.start()
worker.join()
server.send(b'HTTP/1.1 204 None\r\n\r\n')
is_done = True
background.join())"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(column("SELECT DISTINCT value FROM step_attributes WHERE key = 'db.query.text'"),
              ElementsAre("select 1 as asked_for"));
}

TEST_F(Automatic, PsqlAndPgbench) {
  SKIP_WITHOUT("pg_ctlcluster");
  chmod(folder.path().c_str(), 0777);
  const ChildProcess server({"sh", "-c", R"(
          PATH=$(echo /usr/lib/postgresql/*/bin | tr ' ' :):$PATH
          initdb --no-sync -U tester -A trust data >/dev/null &&
          exec postgres -D data -F -h '' -k "$PWD" -c shared_buffers=4MB 2>&1)"},
                            {.folder = folder.path(), .before_exec = [] {
                               if (geteuid() == 0 && (setgid(65534) != 0 || setuid(65534) != 0))
                                 _exit(1);
                             }});
  server.wait_for_output("ready to accept connections");
  const Lines environment{"PGHOST=" + folder.path(), "PGPORT=5432", "PGUSER=tester",
                          "PGDATABASE=postgres"};

  const RunResult result = record(
      {"psql", "-XAt", "-c", "select 1 + 1 from pg_sleep(0.05)", "-c", "select * from missing"}, {},
      environment);
  EXPECT_EQ(result.out, "2\n");
  EXPECT_THAT(column("SELECT name || ' ' || has_error FROM steps ORDER BY start_ns"),
              ElementsAre("SELECT pg_sleep 0", "SELECT missing 1"));
  EXPECT_GE(group("SELECT pg_sleep")["breakdown_ns"]["query"], 50'000'000);

  folder.write("script.sql", "\\set pin 900000 + 87654\nSELECT :pin::int FROM pg_am;\n");
  for (const char* protocol : {"extended", "prepared"}) {
    EXPECT_EQ(record({"pgbench", "-n", "-t3", "-M", protocol, "-f", "script.sql"}, {}, environment)
                  .status,
              0);
    EXPECT_EQ(group("SELECT pg_am")["count"], 3);
    EXPECT_THAT(texts_with("pg_am;"), Contains("SELECT $1::int FROM pg_am;"));
    EXPECT_THAT(texts_with("987654"), IsEmpty());
  }
  kill(server.pid(), SIGQUIT);  // So that it removes its shared memory.
  eventually([&] { return access(folder.file("data/postmaster.pid").c_str(), F_OK) != 0; });
}

TEST_F(Automatic, ThreadedXz) {
  SKIP_WITHOUT("xz");
  std::string numbers;
  for (int number = 0; number < 200'000; ++number) numbers += std::to_string(number * 7919LL);
  folder.write("numbers", numbers);
  const Lines command{"xz", "-c1", "-T3", "--block-size=200k", "numbers"};
  EXPECT_TRUE(record(command).out == run(command, {.folder = folder.path()}).out);
  EXPECT_THAT(
      column("SELECT DISTINCT w.name || ' woke ' || s.name FROM lock_events n JOIN "
             "lock_events e USING (address) JOIN tracks w ON w.id = n.track_id JOIN tracks s "
             "ON s.id = e.track_id WHERE n.action = 'notify' AND e.action = 'wait'"),
      Contains("xz woke main"));
  EXPECT_THAT(column("SELECT DISTINCT label FROM zones WHERE name = 'read %s'"),
              Contains(testing::EndsWith("/numbers")));
}

TEST_F(Automatic, AProgramOfSdl) {
  const std::string program = "/usr/libexec/installed-tests/SDL2/testdraw2";
  if (access(program.c_str(), X_OK) != 0) GTEST_SKIP() << "no test programs of SDL2";
  EXPECT_EQ(frame_set_of(program, "SDL_VIDEODRIVER=dummy", capture), "SDL");
}

// The X server has no socket but its own local one.
TEST_F(Automatic, SwapsOfGlxAndEglAreFrames) {
  SKIP_WITHOUT("Xvfb");
  SKIP_WITHOUT("glxgears");
  SKIP_WITHOUT("es2gears_x11");
  const ChildProcess screen(
      {"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "320x320x24"});
  const std::string number = screen.wait_for_output("\n");
  const std::string display = "DISPLAY=:" + number.substr(0, number.find('\n'));
  EXPECT_EQ(frame_set_of("glxgears", display, folder.file("glx.tickline")), "GLX");
  EXPECT_EQ(frame_set_of("es2gears_x11", display, folder.file("egl.tickline")), "EGL");
  kill(screen.pid(), SIGTERM);  // So that it removes its lock and its socket.
  const std::string socket_path = "/tmp/.X11-unix/X" + display.substr(display.find(':') + 1);
  eventually([&] { return access(socket_path.c_str(), F_OK) != 0; });
}

}  // namespace
}  // namespace tickline::test
