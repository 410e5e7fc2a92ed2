// What `record --auto` costs an unmodified program.

#include <httplib.h>
#include <sys/stat.h>

#include <cmath>

#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"
#include "bench/workload/timing.hpp"
#include "model/error.hpp"

namespace tickline::bench {
namespace {

Command joined(Command first, const Command& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Command recorded(const std::string& capture, const Command& command) {
  return joined({program("tickline"), "record", "--auto", "--force", "-o", capture, "--"}, command);
}

Results results_of(const Command& command) {
  return parse_results(Process(command).wait().out);
}

// The example's service, built without Tickline. It ends with its input, so that is a named pipe.
class Service {
 public:
  Service(const Bench& bench, const std::string& name, const Command& prefix)
      : process_(joined(prefix,
                        {"/bin/sh", "-c", R"(mkfifo "$1" && exec "$0" --database "$1.db" <>"$1")",
                         program("photos_service_plain"), bench.file(name)})),
        client_("127.0.0.1", std::stoi(process_.first_line())) {
    client_.set_keep_alive(true);
    client_.set_tcp_nodelay(true);
  }

  double time_request_ns() {
    const std::int64_t start_ns = now_ns();
    const httplib::Result reply = client_.Get("/newest");
    if (!reply || reply->status != 200) throw Error("the example's service did not answer");
    return static_cast<double>(now_ns() - start_ns);
  }

  // It dies of the signal, which `stop` takes for a failure.
  void stop() {
    client_.stop();
    try {
      process_.stop();
    } catch (const Error&) {
    }
  }

 private:
  Process process_;
  httplib::Client client_;
};

}  // namespace

Rows measure_functions(const Bench& bench, const Profiler& /*profiler*/) {
  const std::string capture = bench.file("functions.tickline");
  const Command calls{program("unmodified_calls"), "functions", std::to_string(bench.scaled(300))};
  const Results own = results_of(recorded(capture, calls));
  const auto zones = static_cast<double>(capture_info(capture, "zones"));
  // Each round has two sleeps.
  const double expected_zones = own.at("calls") + 2 * static_cast<double>(bench.scaled(300));
  Rows rows{{"functions: a call / floor", own.at("ratio"), "x", at_most(1.25)},
            {"functions: calls miscounted", std::abs(zones - expected_zones), "", kNone}};
  if (Process({"/bin/sh", "-c", "command -v uftrace || true"}).wait().out.empty()) return rows;
  const Results peer = results_of(joined(
      {"/usr/bin/env", "uftrace", "record", "--no-libcall", "-d", bench.file("uftrace")}, calls));
  rows.push_back({"functions: the same in uftrace", peer.at("ratio"), "x"});
  return rows;
}

Rows measure_wrappers(const Bench& bench, const Profiler& /*profiler*/) {
  const std::string capture = bench.file("wrappers.tickline");
  const Command calls{program("unmodified_calls"), "libraries", std::to_string(bench.scaled(100))};
  const Results plain_calls = results_of(calls);
  const Results wrapped_calls = results_of(recorded(capture, calls));
  const auto added_ns = [&](const char* key) {
    return wrapped_calls.at(key) - plain_calls.at(key);
  };

  Service plain(bench, "plain-service", {});
  Service wrapped(bench, "wrapped-service", recorded(capture, {}));
  std::vector<double> plain_ns(bench.scaled(20'000));
  std::vector<double> differences_ns;
  for (double& request_ns : plain_ns) {
    request_ns = plain.time_request_ns();
    differences_ns.push_back(wrapped.time_request_ns() - request_ns);
  }
  wrapped.stop();
  const std::string served =
      Process({program("tickline"), "sql", capture, "--csv",
               "SELECT count(*) FROM steps WHERE kind = 'serve' AND finished"})
          .wait()
          .out;
  const double requests = std::stod(served.substr(served.find('\n')));
  return {{"wrappers: a request of the example", median(plain_ns) / 1000, "us"},
          {"wrappers: added to it", median(differences_ns) / 1000, "us", at_most(25)},
          {"wrappers: requests miscounted",
           std::abs(requests - static_cast<double>(plain_ns.size())), "", kNone},
          {"wrappers: added to a free mutex", added_ns("mutex_ns"), "ns"},
          {"wrappers: added to a row of SQLite", added_ns("row_ns"), "ns"}};
}

}  // namespace tickline::bench
