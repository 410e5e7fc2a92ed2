// `tickline search` in a large capture, as a whole process, with the file in the page cache.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"
#include "store/writer.hpp"

namespace tickline::bench {
namespace {

constexpr int kRuns = 5;
constexpr int kPlainSites = 200;
constexpr std::int64_t kZonesPerLabel = 100;

// Each label is distinct. The one in the middle is the rare one, and so is the zone after it.
void write_capture(const std::string& path, std::int64_t labels) {
  const auto writer = store::Writer::create(path);
  const TrackId track = writer->add_track({.process = writer->add_process({"1"}), .name = "main"});
  const SiteId load = writer->add_site({.name = "load %s"});
  const SiteId rare = writer->add_site({.name = "compact heap"});
  std::array<SiteId, kPlainSites> plain{};
  for (int i = 0; i < kPlainSites; ++i) plain[i] = writer->add_site({fmt::format("step {}", i)});

  std::minstd_rand random;
  std::vector<ZoneEvent> events;
  Nanos now_ns = 0;
  const auto add_zone = [&](SiteId site, TextId label) {
    events.push_back(ZoneEvent::begin(now_ns += 20, site, label));
    events.push_back(ZoneEvent::end(now_ns += static_cast<Nanos>(random() % 256)));
  };
  for (std::int64_t i = 0; i < labels; ++i) {
    const bool is_rare = i == labels / 2;
    events.clear();
    add_zone(load, writer->add_text(is_rare ? R"(load sound\vo\announcer_overtime4.wav)"
                                            : fmt::format(R"(load sound\Bank{}\take_{:x}_{}.wav)",
                                                          i % 97, random(), i)));
    add_zone(is_rare ? rare : plain[0], kNoText);
    for (int zone = 2; zone < kZonesPerLabel; ++zone)
      add_zone(plain[random() % kPlainSites], kNoText);
    writer->add_zone_events(track, events);
  }
  writer->finish();
}

struct Question {
  const char* name;
  const char* pattern;
  std::int64_t hits;
  std::optional<Target> target_ms;
};

}  // namespace

Rows measure_search(const Bench& bench, const Profiler& /*profiler*/) {
  const std::int64_t labels = bench.scaled(1e6);
  const std::int64_t zones = labels * kZonesPerLabel;
  const std::string capture = bench.file("search.tickline");
  Process("writing " + capture, [&] { write_capture(capture, labels); }).wait();

  const std::string title =
      fmt::format("search: {} zones, ", format_millions(static_cast<double>(zones)));
  Rows rows;
  double worst_bytes = 0;
  std::int64_t miscounted = 0;
  for (const Question& question : {Question{"rare label", "overtime*wav", 1, at_most(200)},
                                   Question{"rare name", "compact", 1, at_most(200)},
                                   Question{"common name", "step", zones - labels - 1},
                                   Question{"every label", ".wav", labels}}) {
    std::vector<double> walls_ns(kRuns);
    for (double& wall_ns : walls_ns) {
      const Usage usage =
          Process({program("tickline"), "search", "--json", capture, question.pattern}).wait();
      wall_ns = usage.wall_ns;
      worst_bytes = std::max(worst_bytes, usage.peak_bytes);
      const std::int64_t total = nlohmann::json::parse(usage.out).at("total");
      miscounted = std::max(miscounted, std::abs(total - question.hits));
    }
    rows.push_back(
        {title + question.name, median(walls_ns) / kMillisecond, "ms", question.target_ms});
  }
  std::filesystem::remove(capture);
  rows.push_back({title + "memory", worst_bytes / kMegabyte, "MB", at_most(100)});
  rows.push_back({"search: hits miscounted", static_cast<double>(miscounted), "", kNone});
  return rows;
}

}  // namespace tickline::bench
