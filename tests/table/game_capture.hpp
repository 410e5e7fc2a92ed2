#pragma once

#include <gtest/gtest.h>

#include <map>
#include <memory>

#include "store/writer.hpp"
#include "support/child_process.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {

inline constexpr Nanos kMs = 1'000'000;

// Gives a test a capture that it records itself, frame by frame. A frame of `render` has, in ms:
//
//   main     frame [0, length)   solve [1, 3) and [3, length - 4), in Physics   wait, idle, 1 long
//   worker   (ai)think [2, 3), in AI, in even frames only
//   Physics  contacts: 6 in even frames; rays: 2 ms in 4 calls
//   AI       spawned: kept, 10 in frame 1; heap: 1 KiB more each frame, of a pool of 1 MiB
//
// Main is sampled in main > integrate(float) at 2 ms, and has 3 page faults in main > grow at 4 ms.
// `audio` has two frames for each of these. AI was off for a time, and Audit never on.
class GameCapture : public testing::Test {
 protected:
  GameCapture();

  void play(int frames, Nanos length_ms = 10);
  void finish() { writer->finish(); }

  RunResult tickline(const std::string& command, std::vector<std::string> options = {}) const;
  // These values of each object of a list in the command's JSON, joined by spaces. With no list,
  // those of the whole.
  std::vector<std::string> rows(const std::string& command, std::vector<std::string> options,
                                const std::string& list,
                                const std::vector<std::string>& keys) const;

  TempFolder folder;
  std::string path = folder.file("game.tickline");
  std::unique_ptr<store::Writer> writer = store::Writer::create(path);

 private:
  void add_stats();

  ProcessId process_ = writer->add_process({"7", "game"});
  TrackId main_ = writer->add_track({.process = process_, .tid = "7", .name = "main"});
  TrackId worker_ = writer->add_track({.process = process_, .tid = "8", .name = "worker"});
  FrameSetId render_ = writer->add_frame_set({process_, "render"});
  FrameSetId audio_ = writer->add_frame_set({process_, "audio"});
  std::map<std::string, PlotId> plots_;
  std::int64_t index_ = 0;
  Nanos now_ns_ = 0;
};

inline bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace tickline::test
