#include <gtest/gtest.h>

#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "model/step_words.hpp"
#include "reports/report.hpp"
#include "store/read/traces.hpp"
#include "store/reader.hpp"
#include "store/writer.hpp"
#include "support/temp_folder.hpp"

namespace tickline::reports {
namespace {

using nlohmann::json;
using Parameters = std::vector<std::pair<std::string, std::string>>;

// main    outer [0, 1000)   a [100, 120)  b [120, 900) "b.wav"       outer [1 h, never)
// worker  a [500, 510)
class ViewerReports : public testing::Test {
 protected:
  static constexpr Nanos kHourNs = 3'600'000'000'000;

  ViewerReports() {
    const auto writer = store::Writer::create(folder.file("a"), {.tuning = {.block_zones = 2}});
    const ProcessId process = writer->add_process({"7", "game"});
    const TrackId worker = writer->add_track({.process = process, .tid = "8", .name = "worker"});
    const TrackId main = writer->add_track({.process = process, .tid = "7", .name = "main"});
    const SiteId outer = writer->add_site({"outer"});
    const SiteId a = writer->add_site({"a"});
    const SiteId b = writer->add_site({.name = "b", .file = "b.cpp", .line = 3});
    writer->add_zone_events(
        main, std::vector{ZoneEvent::begin(0, outer), ZoneEvent::begin(100, a), ZoneEvent::end(120),
                          ZoneEvent::begin(120, b, writer->add_text("b.wav"))});
    writer->add_zone_attributes(main, std::vector<Attribute>{{"id", INT64_MAX}});
    writer->add_zone_events(main, std::vector{ZoneEvent::end(900), ZoneEvent::end(1000),
                                              ZoneEvent::begin(kHourNs, outer)});
    writer->add_zone_events(worker, std::vector{ZoneEvent::begin(500, a), ZoneEvent::end(510)});
    writer->add_link({a, {main, 110, 1}, {worker, 500, 0}});
    writer->add_gap({process, worker, GapReason::kOverflow, 600, 601, 2});
    writer->add_gap({process, worker, GapReason::kOverflow, 603, 604, 3});
    writer->add_message({main, 300, Severity::kError, false, "net", "lost"}, {});
    writer->add_message({worker, 200, Severity::kInfo, false, "net", "sent"}, {});
    const FrameSetId set = writer->add_frame_set({process, "render"});
    for (Nanos index = 0; index < 3; ++index)
      writer->add_frame({set, index, 100 * index, 100 - index});
    writer->finish();
  }

  std::string ask(std::string_view name, const Parameters& parameters) const {
    Arguments arguments;
    for (const auto& [key, value] : parameters) arguments.add(key, value);
    const auto reports = all_reports();
    const auto report = std::find_if(reports.begin(), reports.end(),
                                     [&](const Report& one) { return one.name == name; });
    store::Reader reader(folder.file("a"));
    return report->prepare(arguments, {.json = true})(reader).body;
  }
  json get(std::string_view name, const Parameters& parameters = {}) const {
    return json::parse(ask(name, parameters));
  }
  json item(int row, Nanos time_ns, const char* step) const {
    return get("item", {{"lane", "z1"},
                        {"row", std::to_string(row)},
                        {"time", std::to_string(time_ns)},
                        {"step", step}})["item"];
  }

  test::TempFolder folder;
};

TEST_F(ViewerReports, LayoutPutsFramesAndTheMainThreadFirst) {
  const json layout = get("layout");
  std::string ids;
  for (const json& lane : layout["lanes"])
    ids += lane["id"].get<std::string>() + ":" + lane["rows"].dump() + " ";
  EXPECT_EQ(ids, "f0:1 z1:2 z0:1 m0:1 ");
  EXPECT_EQ(layout["lanes"][0]["median_ns"], 99);
}

TEST_F(ViewerReports, TimelineHasColumnsLabelsAndMergedGaps) {
  const std::string reply =
      ask("timeline", {{"from", "-24"}, {"to", "1000"}, {"width", "256"}, {"tracks", "z1"}});
  std::uint32_t header_bytes = 0;
  std::memcpy(&header_bytes, reply.data(), 4);
  const json header = json::parse(reply.substr(4, header_bytes));
  EXPECT_EQ(header["bucket_ns"], 4);
  EXPECT_EQ(header["labels"], json({"b.wav"}));
  EXPECT_EQ(header["gaps"].size(), 1U);
  EXPECT_EQ(header["gaps"][0]["dropped_events"], 5);
  ASSERT_EQ(header["lanes"][0]["count"], 3);
  std::vector<double> starts_and_ends(6);
  std::memcpy(starts_and_ends.data(), reply.data() + std::size_t{header_bytes + 11} / 8 * 8, 48);
  EXPECT_EQ(starts_and_ends, (std::vector<double>{0, 100, 120, 1000, 120, 900}));
}

TEST_F(ViewerReports, ItemsHaveDetailsAndNeighbours) {
  const json b = item(1, 120, "here");
  EXPECT_EQ(b["label"], "b.wav");
  EXPECT_EQ(b["site"]["line"], 3);
  EXPECT_EQ(b["attributes"][0]["value"], "9223372036854775807");
  EXPECT_EQ(item(1, 120, "parent")["self_ns"], 200);
  EXPECT_EQ(item(1, 120, "previous")["start_ns"], 100);
  EXPECT_EQ(item(1, 100, "next")["start_ns"], 120);
  EXPECT_EQ(item(0, 0, "child")["start_ns"], 100);
  EXPECT_EQ(item(0, 0, "next")["finished"], false);
  EXPECT_EQ(item(0, kHourNs, "previous")["duration_ns"], 1000);
  for (const json& none :
       {item(1, 50, "here"), item(1, 120, "next"), item(1, 120, "child"), item(0, 0, "parent")}) {
    EXPECT_TRUE(none.is_null());
  }
  EXPECT_EQ(get("item", {{"lane", "z0"},
                         {"row", "0"},
                         {"time", "505"},
                         {"histogram", "1"}})["histogram"]["count"],
            2);
}

TEST_F(ViewerReports, AStepAndItsSpanLeadToEachOther) {
  std::filesystem::remove(folder.file("a"));
  const auto writer = store::Writer::create(folder.file("a"), {});
  const ProcessId process = writer->add_process({"7", "app"});
  const TrackId thread = writer->add_track({.process = process, .tid = "7"});
  const TrackId track =
      writer->add_track({.process = process, .kind = TrackKind::kSteps, .parent = thread});
  const SiteId site = writer->add_site({"tap"});
  // Alike but for their ids.
  for (const std::uint64_t id : {1U, 2U})
    writer->add_step({.trace = {0, id}, .id = id, .track = track, .site = site, .end_ns = 90}, {});
  writer->finish();

  EXPECT_EQ(get("layout")["lanes"][0]["parent_track_id"], raw(thread));
  store::Reader reader(folder.file("a"));
  std::vector<store::StoredStep> steps;
  store::for_each_step(reader, [&](const store::StoredStep& step) { steps.push_back(step); });
  ASSERT_EQ(steps.size(), 2U);
  const auto span = [&](std::int64_t index) {
    return get("item", {{"lane", "s1"}, {"span", std::to_string(index)}, {"time", "0"}})["item"];
  };
  for (const store::StoredStep& step : steps) {
    EXPECT_EQ(span(step.span_index)["trace_id"], trace_id_text(step.trace));
    EXPECT_EQ(span(step.span_index)["step_id"], step_id_text(step.id));
  }
  EXPECT_TRUE(span(99).is_null());
  EXPECT_THROW(get("item", {{"lane", "z0"}, {"span", "0"}, {"time", "0"}}), UsageError);
}

TEST_F(ViewerReports, MessagesFramesAndLinks) {
  const json page = get("messages", {{"limit", "1"}});
  EXPECT_EQ(page["total"], 2);
  EXPECT_EQ(page["messages"][0]["text"], "sent");
  EXPECT_EQ(get("messages", {{"track", "1"}})["messages"][0]["severity"], "error");
  for (const auto& [step, index] : {std::pair("previous", 0), {"at", 1}, {"next", 2}}) {
    EXPECT_EQ(get("frame", {{"set-id", "0"}, {"time", "100"}, {"step", step}})["frame"]["index"],
              index);
  }
  EXPECT_TRUE(get("frame", {{"set-id", "0"}, {"time", "199"}})["frame"].is_null());
  EXPECT_EQ(get("links", {{"from", "200"}, {"to", "300"}})["links"][0]["to"]["time_ns"], 500);
  EXPECT_TRUE(get("links", {{"from", "501"}})["links"].empty());
}

TEST_F(ViewerReports, BadParametersAreTheAskersFault) {
  for (const Parameters& bad : std::vector<Parameters>{{{"tracks", "z9"}},
                                                       {{"tracks", "q0"}},
                                                       {{"tracks", "z0,,z1"}},
                                                       {{"width", "0"}},
                                                       {{"from", "9"}, {"to", "1"}}}) {
    EXPECT_THROW(ask("timeline", bad), UsageError);
  }
  EXPECT_THROW(ask("item", {{"lane", "z0"}}), UsageError);
  EXPECT_THROW(ask("frame", {{"set-id", "1"}, {"time", "0"}}), UsageError);
}

}  // namespace
}  // namespace tickline::reports
