// Runs examples/photos: the clients, the relay and the service, each a process, on clocks that are
// hours apart.

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::Each;
using testing::Field;
using testing::Gt;
using testing::HasSubstr;
using Words = std::vector<std::string>;

// The two directions differ enough that halving the network's time would be found out.
constexpr const char* kLinks =
    "slow-up    phone   50  2  1   250  20000\n"
    "slow-down  budget  40  1  3  8000   1500\n"
    "jittery    tablet  60  8  2  2000   2500\n"
    "near       phone   30  1  1  4000   3000\n";
constexpr int kClients = 4;
constexpr int kMostPhotosAsked = 40;

// What the relay measured for one search.
struct Added {
  std::string network;
  std::string trace_id;
  double up_ns = 0;
  double down_ns = 0;
};

// What a client measured for one search.
struct Shown {
  double delay_ns = 0;
  int photos = 0;
};

json answer_of(Words arguments) {
  arguments.emplace_back("--json");
  const RunResult result = run_tickline(arguments);
  EXPECT_EQ(result.status, 0) << result.err;
  return json::parse(result.out);
}

class Session {
 public:
  Session(int searches, Words options) {
    options.insert(options.begin(), {source_path("examples/photos/session"), binary_path("bin"),
                                     file(""), "--links", folder_.write("links", kLinks),
                                     "--searches", std::to_string(searches), "--pause-ms", "20"});
    result = run(options);
  }

  std::string file(const std::string& name) const { return folder_.file("session/" + name); }
  std::string capture() const { return file("capture.tickline"); }

  std::vector<Added> added() const {
    std::istringstream log(read_file(file("relay.log")));
    std::string path, bytes;
    std::getline(log, path);
    std::vector<Added> searches;
    for (Added one; log >> one.network >> path >> one.trace_id >> bytes >> one.up_ns >> bytes >>
                    one.down_ns;) {
      if (path == "/similar" && bytes != "0") searches.push_back(one);
    }
    return searches;
  }

  std::vector<Shown> shown() const {
    std::vector<Shown> searches;
    for (int client = 1; client <= kClients; ++client) {
      std::istringstream log(read_file(file("client-" + std::to_string(client) + ".log")));
      Shown one;
      for (std::string word; log >> word >> one.delay_ns >> one.photos && word == "search";) {
        searches.push_back(one);
      }
    }
    return searches;
  }

  RunResult result;

 private:
  TempFolder folder_;
};

double tolerance_ns(double added_ns) {
  return std::max(2e6, added_ns / 10);
}

// On a busy machine a message also waits for its reader's turn on a core, which the relay cannot
// see. The sum of both directions needs no common clock, so it tells how long that was. Every
// search may be off by that much more, and on each link one at least must need no such allowance.
void expect_the_relays_split(const Session& session, int searches) {
  const std::vector<Added> all_added = session.added();
  ASSERT_EQ(all_added.size(), kClients * searches);
  std::map<std::string, bool> link_has_close_search;
  int far_from_half = 0;
  for (const Added& added : all_added) {
    const json search = answer_of({"transactions", session.capture(), "--trace", added.trace_id});
    const json& parts = search.at("breakdown_ns");
    SCOPED_TRACE(added.network + " " + parts.dump());
    EXPECT_EQ(search.at("outcome"), "completed");
    EXPECT_EQ(search.at("missing"), json::array());
    EXPECT_EQ(parts.at("network"), 0);
    for (const char* part : {"query", "server", "render"}) EXPECT_GT(parts.at(part), 0) << part;

    const double up_error_ns = parts.at("uplink").get<double>() - added.up_ns;
    const double down_error_ns = parts.at("downlink").get<double>() - added.down_ns;
    const double waited_ns = std::max(up_error_ns + down_error_ns, 0.0);
    bool is_close = true;
    for (const auto& [error_ns, added_ns] :
         {std::pair(up_error_ns, added.up_ns), std::pair(down_error_ns, added.down_ns)}) {
      EXPECT_GE(error_ns, -tolerance_ns(added_ns));
      EXPECT_LE(error_ns, tolerance_ns(added_ns) + waited_ns);
      is_close = is_close && std::abs(error_ns) <= tolerance_ns(added_ns);
    }
    link_has_close_search[added.network] |= is_close;
    if (std::abs(added.up_ns - added.down_ns) / 2 > tolerance_ns(added.up_ns)) ++far_from_half;
  }
  EXPECT_THAT(link_has_close_search, Each(testing::Pair(testing::_, true)));
  EXPECT_GT(far_from_half, searches);
}

void expect_clocks_hours_apart(const Session& session) {
  const json clocks = answer_of({"info", session.capture()}).at("clocks");
  const auto is_far = [](const json& clock) {
    return std::abs(clock.at("offset_ns").get<double>()) > 3600e9;
  };
  EXPECT_EQ(std::ranges::count_if(clocks, is_far), kClients) << clocks;
}

void expect_training(const Session& session, const std::string& model, int searches) {
  const json training = answer_of({"train", session.capture(), "-o", model});
  EXPECT_EQ(training.at("transactions"), kClients * (searches + 1));
  EXPECT_EQ(training.at("remaining").at("held_out"), kClients * (searches + 1) / 5);
  EXPECT_THAT(training.at("downlink").at("features").get<Words>(), Contains("response_bytes"));

  const std::string other = session.file("other.tlmodel");
  Words from_spools{"train", "-o", other, session.file("spools/service")};
  EXPECT_THAT(run_tickline(from_spools).err, HasSubstr("too little to learn from"));
  for (const char* machine : {"client-1", "client-2", "client-3", "client-4"}) {
    from_spools.push_back(session.file("spools/") + machine);
  }
  EXPECT_THAT(run_tickline(from_spools).out, HasSubstr("Held out"));
  EXPECT_EQ(read_file(other), read_file(model));
  EXPECT_THAT(run_tickline(from_spools).err, HasSubstr("exists already"));
}

std::vector<Shown> shown_when_adapting(const char* way, const char* target_ms,
                                       const std::string& model) {
  const Session session(
      2, {"--record", "no", "--adapt", way, "--target-ms", target_ms, "--model", model});
  EXPECT_EQ(session.result.status, 0) << session.result.err;
  std::vector<Shown> shown = session.shown();
  EXPECT_EQ(shown.size(), 2 * kClients);
  return shown;
}

// How near the target the searches end depends on the machine, so the benchmark judges that.
TEST(PhotosExample, SpoolsGiveTheRelaysSplitAndAModelThatTheServiceAdaptsBy) {
  constexpr int kSearches = 12;
  const Session session(kSearches, {"--work-ms", "5"});
  ASSERT_EQ(session.result.status, 0) << session.result.err;
  expect_clocks_hours_apart(session);
  expect_the_relays_split(session, kSearches);
  const std::string model = session.file("photos.tlmodel");
  expect_training(session, model, kSearches);

  // Unadapted, a search needs a third of this target at most.
  EXPECT_THAT(shown_when_adapting("work", "900", model), Each(Field(&Shown::delay_ns, Gt(600e6))));
  EXPECT_THAT(shown_when_adapting("size", "900", model),
              Contains(Field(&Shown::photos, Gt(2 * kMostPhotosAsked))));
  EXPECT_THAT(shown_when_adapting("size", "1", model), Each(Field(&Shown::photos, 1)));
}

TEST(PhotosExample, ARecorderOverTcpGivesTheRelaysSplit) {
  constexpr int kSearches = 6;
  const Session session(kSearches, {"--record", "listen", "--work-ms", "5"});
  ASSERT_EQ(session.result.status, 0) << session.result.err;
  expect_clocks_hours_apart(session);
  expect_the_relays_split(session, kSearches);
}

TEST(PhotosExample, DoesNotAdaptWithoutASoundModel) {
  const TempFolder folder;
  const std::string model = read_file(source_path("tests/fixtures/version-1/model.tlmodel"));
  const Session session(1,
                        {"--adapt", "work", "--model", folder.write("cut", model.substr(0, 60))});
  EXPECT_EQ(session.result.status, 2);
  EXPECT_THAT(session.result.err, HasSubstr("/cut: the model is damaged or cut short\n"));
  EXPECT_THAT(session.result.err, HasSubstr("photos_service: no model is loaded"));
}

}  // namespace
}  // namespace tickline::test
