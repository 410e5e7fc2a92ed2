#include "cli/small_capture.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "store/writer.hpp"

namespace tickline::test {
namespace {

constexpr Nanos at(Nanos time_us) {
  return 5'000'000 + time_us * 1000;
}

std::string joined(const nlohmann::json& object, const std::vector<std::string>& keys) {
  std::string text;
  for (const std::string& key : keys) {
    const nlohmann::json& value = object.at(key);
    if (&key != keys.data()) text += ' ';
    text += value.is_string() ? value.get<std::string>() : value.dump();
  }
  return text;
}

}  // namespace

SmallCapture::SmallCapture() {
  const auto writer = store::Writer::create(path);
  const ProcessId process = writer->add_process({"7", "game"});
  const TrackId main = writer->add_track({.process = process, .tid = "7", .name = "main"});
  const TrackId worker = writer->add_track({.process = process, .tid = "8", .name = "worker"});
  const SiteId frame = writer->add_site({"frame"});
  const SiteId think = writer->add_site({"think", "game/ai", "", "", "src/ai.cpp", "plan", 12});
  const SiteId think_again =
      writer->add_site({"think", "game/ai", "", "", "src/ai.cpp", "plan", 30});
  const SiteId load = writer->add_site({"load %s", "game"});
  const auto begin = [&](Nanos time_us, SiteId site, const char* label = nullptr) {
    return ZoneEvent::begin(at(time_us), site, label ? writer->add_text(label) : kNoText);
  };
  const auto end = [](Nanos time_us) { return ZoneEvent::end(at(time_us)); };
  writer->add_zone_events(
      main, std::vector{begin(0, frame), begin(10, think), end(30), begin(40, load, "load a.wav"),
                        end(90), end(100), begin(100, frame), begin(110, load, "load b.png"),
                        end(120), end(160), begin(200, frame), begin(210, think_again), end(215)});
  writer->add_zone_events(worker, std::vector{begin(50, load, "load a.wav"), end(57)});
  writer->add_gap({process, worker, GapReason::kOverflow, at(60), at(70), 4});
  writer->add_frame({writer->add_frame_set({process, "render"}), 0, at(0), 100'000});
  writer->add_message({.track = main, .time_ns = at(105), .text = "it's late"}, {});
  writer->finish();
}

RunResult SmallCapture::tickline(const std::string& command,
                                 std::vector<std::string> options) const {
  options.insert(options.begin(), {command, path});
  return run_tickline(options);
}

std::vector<std::string> SmallCapture::rows(const std::string& command,
                                            std::vector<std::string> options,
                                            const std::string& list,
                                            const std::vector<std::string>& keys) const {
  options.emplace_back("--json");
  return json_rows(tickline(command, options).out, list, keys);
}

std::string SmallCapture::values(const std::string& command, std::vector<std::string> options,
                                 const std::vector<std::string>& keys) const {
  options.emplace_back("--json");
  return joined(nlohmann::json::parse(tickline(command, options).out), keys);
}

std::vector<std::string> json_rows(const std::string& json, const std::string& list,
                                   const std::vector<std::string>& keys) {
  const nlohmann::json answer = nlohmann::json::parse(json);
  if (list.empty()) return {joined(answer, keys)};
  std::vector<std::string> found;
  for (const nlohmann::json& row : answer.at(list)) found.push_back(joined(row, keys));
  return found;
}

void expect_refusal(const RunResult& result, const std::vector<std::string>& parts) {
  EXPECT_EQ(result.status, 2) << result.err;
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
  for (const std::string& part : parts) {
    EXPECT_NE(result.err.find(part), std::string::npos) << part << " is not in " << result.err;
  }
}

}  // namespace tickline::test
