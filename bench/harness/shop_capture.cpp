#include "bench/harness/shop_capture.hpp"

#include <fmt/format.h>

#include <array>
#include <random>

#include "model/steps.hpp"
#include "store/writer.hpp"

namespace tickline::bench {
namespace {

using enum StepKind;

constexpr Nanos kMs = 1'000'000;
constexpr std::size_t kSteps = 12;
constexpr std::array<std::string_view, 3> kServices{"app", "front", "catalog"};
constexpr std::array<std::string_view, 4> kActions{"search", "open", "checkout", "refresh"};
constexpr std::array<std::string_view, 5> kDevices{"a10", "b20", "c30", "d40", "e50"};

struct Place {
  std::string_view name;
  std::size_t service;
  int parent;  // Counted from 1.
  StepKind kind;
  Category category = Category::kApp;
};

// The front asks the catalog and works out a price meanwhile, so either may be on the path.
constexpr std::array<Place, kSteps> kPlaces{{{"", 0, 0, kAction},
                                             {"GET /page", 0, 1, kRequest},
                                             {"page", 1, 2, kServe},
                                             {"auth", 1, 3, kWork},
                                             {"price", 1, 3, kWork},
                                             {"GET /item", 1, 3, kRequest},
                                             {"item", 2, 6, kServe},
                                             {"lookup", 2, 7, kWork, Category::kQuery},
                                             {"parse", 0, 2, kWork},
                                             {"draw", 0, 9, kHandOff, Category::kQueue},
                                             {"draw", 0, 10, kWork, Category::kRender},
                                             {"screen", 0, 11, kUpdate}}};

class Shop {
 public:
  explicit Shop(Sink& sink) : sink_(sink) {
    for (const std::string_view name : kServices) {
      const ProcessId process =
          sink.add_process({.pid = std::string(name), .name = std::string(name)});
      tracks_.push_back(sink.add_track({.process = process, .kind = TrackKind::kSteps}));
    }
    for (const Place& place : kPlaces)
      sites_.push_back(sink.add_site({.name = std::string(place.name)}));
    for (const std::string_view name : kActions)
      actions_.push_back(sink.add_site({.name = std::string(name)}));
  }

  void add_transaction(Nanos start_ns) {
    const bool misses = random_() % 5 == 0;
    const std::array<TimeRange, kSteps> times = draw_times(start_ns, misses);
    const std::string request_id = fmt::format("{:016x}", random_());
    const auto number = [&](std::uint64_t values) {
      return static_cast<std::int64_t>(random_() % values);
    };
    std::array<std::vector<Attribute>, kSteps> attributes;
    attributes[0] = {{"device", kDevices.at(random_() % kDevices.size())},
                     {"user.id", number(100'000)},
                     {"release", number(3)}};
    attributes[1] = {{"http.status", std::int64_t{200}}, {"response_bytes", number(40'000)}};
    attributes[2] = {{"request.id", std::string_view(request_id)},
                     {"duration_ms", (times[2].to_ns - times[2].from_ns) / kMs}};
    attributes[7] = {{"cache", std::string_view(misses ? "miss" : "hit")}};

    const TraceId trace{random_(), random_()};
    std::array<StepId, kSteps + 1> ids{};
    for (std::size_t index = 0; index < kSteps; ++index) {
      const Place& place = kPlaces[index];
      ids[index + 1] = random_() | 1;
      sink_.add_step({.trace = trace,
                      .id = ids[index + 1],
                      .parent = ids[place.parent],
                      .track = tracks_[place.service],
                      .site = index == 0 ? actions_[random_() % actions_.size()] : sites_[index],
                      .start_ns = times[index].from_ns,
                      .end_ns = times[index].to_ns,
                      .kind = place.kind,
                      .category = place.category},
                     attributes[index]);
    }
  }

 private:
  std::array<TimeRange, kSteps> draw_times(Nanos now_ns, bool misses) {
    std::array<TimeRange, kSteps> times;
    const auto pass = [&](Nanos about_ms) {
      return now_ns += about_ms * kMs / 2 + static_cast<Nanos>(random_() % (about_ms * kMs));
    };
    times[0].from_ns = now_ns;
    times[0].to_ns = times[1].from_ns = pass(1);
    times[2].from_ns = pass(10);
    times[3] = {pass(1), pass(2)};
    const Nanos fork_ns = now_ns;
    times[4] = {fork_ns, pass(8)};
    now_ns = times[5].from_ns = fork_ns;
    times[6].from_ns = pass(1);
    times[7] = {pass(1), pass(misses ? 60 : 2)};
    times[6].to_ns = pass(1);
    times[5].to_ns = pass(1);
    now_ns = std::max(now_ns, times[4].to_ns);
    times[2].to_ns = pass(1);
    times[1].to_ns = pass(10);
    times[8] = {pass(1), pass(3)};
    times[9] = {now_ns, now_ns};
    times[10] = {pass(4), pass(5)};
    times[11] = {now_ns, now_ns};
    return times;
  }

  Sink& sink_;
  std::vector<TrackId> tracks_;
  std::vector<SiteId> sites_;
  std::vector<SiteId> actions_;
  std::mt19937_64 random_;
};

}  // namespace

void write_shop_capture(const std::string& path, std::int64_t transactions) {
  const auto writer = store::Writer::create(path);
  Shop shop(*writer);
  for (std::int64_t index = 0; index < transactions; ++index) {
    shop.add_transaction(index * kMs);
    if (index % 500 == 0) writer->commit();  // As a recorder does, twice a second.
  }
  writer->finish();
}

}  // namespace tickline::bench
