// Times calls that `record --auto` wraps. It knows nothing of Tickline.

#include <pthread.h>
#include <sqlite3.h>

#include <cstdio>
#include <string>

#include "bench/workload/paced.hpp"

extern "C" void instrumented_function();
extern "C" void plain_function();

namespace tickline::bench {

void report(const char* key, double value) {
  std::printf("%s %.17g\n", key, value);
}

namespace {

constexpr std::int64_t kBurst = 20'000;

// What the hooks add to the call itself.
void time_functions(std::int64_t rounds) {
  Floor floor;
  std::vector<double> ratios;
  for (std::int64_t round = 0; round < rounds; ++round) {
    rest();
    const double floor_ns = mean_cost_ns(kBurst, floor.zone());
    const double plain_ns = mean_cost_ns(kBurst, [] { plain_function(); });
    rest();
    ratios.push_back((mean_cost_ns(kBurst, [] { instrumented_function(); }) - plain_ns) / floor_ns);
  }
  report("ratio", median(ratios));
  report("calls", static_cast<double>(rounds * kBurst));
}

void time_libraries(std::int64_t rounds) {
  std::thread([] {}).join();  // Until there has been a second thread, libc's locks are cheaper.
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  report_paced_cost("mutex_ns", rounds, kBurst, [&] {
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
  });
  sqlite3* database = nullptr;
  sqlite3_stmt* endless = nullptr;
  sqlite3_open(":memory:", &database);
  sqlite3_prepare_v2(database, "WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n",
                     -1, &endless, nullptr);
  report_paced_cost("row_ns", rounds, kBurst / 10, [&] { sqlite3_step(endless); });
  sqlite3_finalize(endless);
  sqlite3_close(database);
}

}  // namespace
}  // namespace tickline::bench

int main(int argc, char** argv) {
  using namespace tickline::bench;
  if (argc != 3) return 2;
  (std::string(argv[1]) == "functions" ? time_functions : time_libraries)(std::stoll(argv[2]));
}
