#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "store/read/events.hpp"
#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::ElementsAre;
using testing::Gt;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Pair;
using Counts = std::map<std::string, std::int64_t>;

constexpr int kFrames = 24;
constexpr TimeRange kAllTime{0, kMaxTime};

class RecordedGame : public testing::Test {
 protected:
  void SetUp() override {
    const RunResult result = run_tickline(
        {"record", "-o", path, "--", binary_path("bin/game"), "--frames", std::to_string(kFrames)});
    ASSERT_EQ(result.status, 0) << result.err;
  }

  json report(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {path, "--json"});
    return json::parse(run_tickline(arguments).out);
  }

  static Counts counts_by(const std::string& key, const json& rows) {
    Counts counts;
    for (const json& row : rows) counts[row.at(key)] += row.at("count").get<std::int64_t>();
    return counts;
  }

  static std::vector<std::int64_t> plot_values(store::Reader& reader, const std::string& plot_path,
                                               const std::string& name) {
    std::vector<std::int64_t> values;
    const std::vector<Plot>& plots = reader.catalog().plots;
    for (std::uint32_t id = 0; id < plots.size(); ++id) {
      if (plots[id].path != plot_path || plots[id].name != name) continue;
      for_each_sample(reader, PlotId{id}, kAllTime,
                      [&](Nanos, Number value) { values.push_back(get<std::int64_t>(value)); });
    }
    return values;
  }

  TempFolder folder;
  std::string path = folder.file("game.tickline");
};

TEST_F(RecordedGame, HoldsItsFramesThreadsAndZones) {
  const json info = report({"info"});
  EXPECT_EQ(info.at("complete"), true);
  EXPECT_EQ(info.at("dropped_events"), 0);
  EXPECT_EQ(info.at("unfinished_zones"), 0);
  EXPECT_THAT(counts_by("name", info.at("frame_sets")),
              ElementsAre(Pair("audio", Gt(0)), Pair("render", kFrames)));

  const Counts threads = counts_by("thread", report({"stats", "--by", "thread"}).at("zones"));
  EXPECT_TRUE(threads.contains("main") && threads.contains("audio"));
  EXPECT_TRUE(threads.contains("worker 1") || threads.contains("worker 2"));

  // Four guards search in each frame, and all 1000 in the frame of the alarm.
  const Counts expected{{"frame", kFrames},
                        {"solve", kFrames},
                        {"draw", kFrames},
                        {"load %s", 5},
                        {"find path", 4 * (kFrames - 1) + 1000}};
  EXPECT_THAT(counts_by("name", report({"stats"}).at("zones")), IsSupersetOf(expected));
  EXPECT_THAT(counts_by("label", report({"stats", "--by", "label"}).at("zones")),
              Contains(Pair(R"(load sound\vo\announcer_overtime4.wav)", 1)));
}

TEST_F(RecordedGame, ShowsTheCauseOfEachHitch) {
  store::Reader reader(path);
  std::vector<std::string> story;
  for (std::uint32_t track = 0; track < reader.catalog().tracks.size(); ++track) {
    for_each_message(reader, TrackId{track}, kAllTime, [&](const Message& message, std::int64_t) {
      story.emplace_back(message.text);
    });
  }
  EXPECT_THAT(story,
              ElementsAre("alarm", "1000 guards heard the alarm", "slow motion", "collapse",
                          "the tower broke into 1000 pieces", "overtime",
                          R"(sound\vo\announcer_overtime4.wav was not preloaded)", "autosave"));

  const auto searches = plot_values(reader, "ai", "searches");
  const auto contacts = plot_values(reader, "physics", "contacts");
  ASSERT_EQ(searches.size(), kFrames);
  ASSERT_EQ(contacts.size(), kFrames);
  EXPECT_EQ(searches[kFrames / 4], 1000);
  EXPECT_GT(contacts[kFrames / 2], 50 * contacts[kFrames / 2 - 1]);
}

TEST_F(RecordedGame, FindsOneSoundByAPartOfItsName) {
  const json found = json::parse(run_tickline({"search", path, "OVERTIME*wav", "--json"}).out);
  EXPECT_EQ(found.at("total"), 2);
  std::map<std::string, std::string> texts;
  for (const json& hit : found.at("hits")) texts[hit.at("kind")] = hit.at("text");
  EXPECT_THAT(
      texts, ElementsAre(Pair("label", R"(load sound\vo\announcer_overtime4.wav)"),
                         Pair("message", R"(sound\vo\announcer_overtime4.wav was not preloaded)")));
}

TEST(Game, TheSeedDecidesTheOutcomeAndNoFilesAreLeft) {
  const TempFolder folder;
  const auto checksum = [&](const char* seed) {
    const RunResult result = run({binary_path("bin/game"), "--frames", "4", "--seed", seed},
                                 {.environment = {"TMPDIR=" + folder.path()}});
    return result.out.substr(result.out.find("Checksum"));
  };
  const std::string first = checksum("7");
  EXPECT_EQ(checksum("7"), first);
  EXPECT_NE(checksum("8"), first);
  EXPECT_THAT(folder.names(), IsEmpty());
}

TEST(Game, RefusesBadOptions) {
  EXPECT_EQ(run({binary_path("bin/game"), "--frames", "0"}).status, 2);
  EXPECT_EQ(run({binary_path("bin/game"), "--frames", "3x"}).status, 2);
  EXPECT_EQ(run({binary_path("bin/game"), "--seed"}).status, 2);
}

}  // namespace
}  // namespace tickline::test
