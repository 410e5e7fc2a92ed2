// The file of a live capture, without its log.

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "store/reader.hpp"
#include "store/writer.hpp"
#include "support/child_process.hpp"
#include "support/property.hpp"
#include "survival/soundness.hpp"

namespace tickline::test {
namespace {

class Recording {
 public:
  explicit Recording(const std::string& path) : writer_(store::Writer::create(path)) {}

  void commit(int messages) {
    writer_->add_zone_events(
        track_, std::vector{ZoneEvent::begin(time_ns_, site_), ZoneEvent::end(time_ns_ + 1)});
    time_ns_ += 2;
    const std::string text(200, 'x');
    for (int added = 0; added < messages; ++added)
      writer_->add_message({.track = track_, .time_ns = time_ns_, .text = text}, {});
    writer_->commit();
  }

 private:
  std::unique_ptr<store::Writer> writer_;
  TrackId track_ = writer_->add_track({writer_->add_process({})});
  SiteId site_ = writer_->add_site({"work"});
  Nanos time_ns_ = 0;
};

std::int64_t zones_alone(const std::string& path) {
  return expect_sound_alone(path).value_or(SoundCapture{.zones = -1}).zones;
}

TEST(Checkpoints, ReadersDelayThemButNeverSplitThem) {
  const TempFolder folder;
  const std::string path = folder.file("live");
  Recording recording(path);
  recording.commit(1);
  std::optional<store::Reader> early(std::in_place, path);
  recording.commit(500);
  std::optional<store::Reader> late(std::in_place, path);
  early.reset();
  // SQLite would now copy those pages of the second commit that the third has not changed.
  recording.commit(0);
  EXPECT_EQ(zones_alone(path), 1);
  EXPECT_EQ(store::Reader(path).info().zones, 3);
  late.reset();
  recording.commit(0);
  EXPECT_EQ(zones_alone(path), 4);
}

TEST(Checkpoints, AKillInTheMiddleOfOneLeavesAWholeFile) {
  Dice dice(1);
  for (int round = 0; round < 20; ++round) {
    const TempFolder folder;
    const std::string path = folder.file("live");
    const pid_t writer = fork();
    ASSERT_GE(writer, 0);
    if (writer == 0) {
      Recording recording(path);
      for (int commits = 0; commits < 100; ++commits) recording.commit(1000);
      _exit(0);
    }
    // The file grows just before each checkpoint.
    std::error_code absent;
    for (int growths = 0; growths < 3;) {
      const std::uintmax_t size_bytes = std::filesystem::file_size(path, absent);
      ASSERT_EQ(waitpid(writer, nullptr, WNOHANG), 0);
      usleep(20);
      if (std::filesystem::file_size(path, absent) != size_bytes) ++growths;
    }
    usleep(dice.between(0, 300));
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
    std::filesystem::copy_file(path, folder.file("copy"));
    EXPECT_EQ(run({"sqlite3", folder.file("copy"), "PRAGMA integrity_check"}).out, "ok\n");
  }
}

}  // namespace
}  // namespace tickline::test
