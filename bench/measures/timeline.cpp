// `tickline view` of a large capture, asked over loopback, with the file in the page cache.

#include <fmt/format.h>
#include <httplib.h>

#include <cmath>
#include <random>
#include <sstream>

#include "bench/harness/game_capture.hpp"
#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"
#include "model/error.hpp"

namespace tickline::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kStarts = 5;
constexpr int kQueries = 1000;
constexpr int kWidthPixels = 2000;
constexpr double kNarrowestNs = 200;  // A 20 ns zone is then a tenth of the screen.
constexpr double kDives = 5;

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// A running `tickline view`, and one connection to it.
class Viewer {
 public:
  explicit Viewer(const std::string& capture)
      : process_({program("tickline"), "view", capture, "--no-open"}),
        url_(process_.first_line()),
        client_(url_.substr(0, url_.rfind('/'))) {
    client_.set_keep_alive(true);
    client_.set_tcp_nodelay(true);
    client_.set_read_timeout(std::chrono::minutes(1));
  }

  const std::string& url() const { return url_; }
  Usage stop() { return process_.stop(); }

  // Returns the size of the reply.
  std::size_t ask(const std::string& route) {
    const httplib::Result reply = client_.Get("/api/v1/" + route);
    if (!reply) throw Error(route + ": " + httplib::to_string(reply.error()));
    if (reply->status != 200) throw Error(route + ": " + reply->body);
    return reply->body.size();
  }
  std::size_t ask_timeline(std::int64_t from_ns, std::int64_t to_ns) {
    return ask(fmt::format("timeline?from={}&to={}&width={}", from_ns, to_ns, kWidthPixels));
  }

 private:
  Process process_;
  std::string url_;
  httplib::Client client_;
};

// As in the viewer, the layout comes first.
double first_reply_ms(const std::string& capture, std::int64_t duration_ns) {
  std::vector<double> times_ms(kStarts);
  for (double& time_ms : times_ms) {
    const Clock::time_point start = Clock::now();
    Viewer viewer(capture);
    viewer.ask("layout");
    viewer.ask_timeline(0, duration_ns);
    time_ms = ms_since(start);
  }
  return median(times_ms);
}

// No query comes twice: each has a random place, and a zoom that is uniform in its logarithm.
Rows query_rows(Viewer& viewer, std::int64_t duration_ns) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> log_length(std::log(kNarrowestNs), std::log(duration_ns));
  std::vector<double> times_ms(kQueries);
  std::size_t largest_bytes = 0;
  for (double& time_ms : times_ms) {
    const auto length_ns = static_cast<std::int64_t>(std::exp(log_length(random)));
    const auto from_ns = static_cast<std::int64_t>(random() % (duration_ns - length_ns + 1));
    const Clock::time_point start = Clock::now();
    largest_bytes = std::max(largest_bytes, viewer.ask_timeline(from_ns, from_ns + length_ns));
    time_ms = ms_since(start);
  }
  return {{"query, median", median(times_ms), "ms"},
          {"query, p95", percentile(times_ms, 0.95), "ms", at_most(30)},
          {"query, slowest", percentile(times_ms, 1), "ms"},
          {"largest reply", static_cast<double>(largest_bytes) / kMegabyte, "MB"}};
}

Rows drawing_rows(const Bench& bench, const Viewer& viewer) {
  if (*TICKLINE_NODE == '\0') {
    fmt::print(stderr, "drawing is not measured, since this build has no viewer\n");
    return {};
  }
  const auto dives = std::min<std::int64_t>(bench.scaled(kDives), kDives);
  Process browser({TICKLINE_NODE, TICKLINE_DRAW_SCRIPT, viewer.url(), std::to_string(dives)});
  std::istringstream out(browser.wait().out);
  std::vector<double> frames_ms;
  for (double frame_ms = 0; out >> frame_ms;) frames_ms.push_back(frame_ms);
  if (frames_ms.empty()) throw Error("the viewer drew no frame");
  return {{"script a frame, median", median(frames_ms), "ms"},
          {"script a frame, p95", percentile(frames_ms, 0.95), "ms", at_most(8)}};
}

}  // namespace

Rows measure_timeline(const Bench& bench, const Profiler& /*profiler*/) {
  const std::string capture = bench.file("timeline.tickline");
  Process writer("writing " + capture,
                 [&] { fmt::print("{}", write_game_capture(capture, bench.scaled(100e6))); });
  const double zones = std::stod(writer.wait().out);
  const std::int64_t duration_ns = capture_info(capture, "duration_ns");

  Rows rows{{format_millions(zones) + " zones, first reply", first_reply_ms(capture, duration_ns),
             "ms", at_most(500)}};
  Viewer viewer(capture);
  for (const Row& row : query_rows(viewer, duration_ns)) rows.push_back(row);
  for (const char* panel : {"stats", "tree"}) viewer.ask(panel);
  for (const Row& row : drawing_rows(bench, viewer)) rows.push_back(row);
  rows.push_back({"server memory", viewer.stop().peak_bytes / kMegabyte, "MB", at_most(300)});
  std::filesystem::remove(capture);

  for (Row& row : rows) row.measure.insert(0, "timeline: ");
  return rows;
}

}  // namespace tickline::bench
