// Spool files as the command reads them.

#include <sys/resource.h>

#include <filesystem>

#include "record/remote/stream_packets.hpp"
#include "remote/listening.hpp"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;
using record::PacketBuilder;
using record::StreamPacket;
using testing::HasSubstr;
using testing::IsEmpty;

// Written by the first release. It must stay readable, so it is never made again.
std::string first_version() {
  return source_path("tests/fixtures/version-1/small.tlspool");
}

std::string rewritten(const std::string& spool,
                      const std::function<std::string(const StreamPacket&)>& write) {
  record::PacketSplitter splitter;
  splitter.add(spool);
  std::string bytes = TL_STREAM_MAGIC;
  while (const auto packet = splitter.next()) bytes += write(*packet);
  return bytes;
}

// The same events from another run, on another clock.
std::string of_device(const std::string& spool, std::uint64_t device,
                      int version = kTlStreamVersion) {
  return rewritten(spool, [&](const StreamPacket& packet) {
    PacketBuilder copy(packet.type);
    record::Fields fields(packet.payload);
    if (packet.type == kTlPacketHello || packet.type == kTlPacketClock) {
      // The third field is the run or the identity, and an empty token reads as a number.
      const std::uint64_t first = fields.number();
      copy.number(packet.type == kTlPacketHello ? version : first).number(fields.number());
      copy.number(fields.number() + device);
    }
    return copy.raw(packet.payload.substr(packet.payload.size() - fields.bytes_left())).finish();
  });
}

json contents_of(const std::string& path) {
  return rows_of(path,
                 "SELECT name, count(*) AS count FROM zones GROUP BY 1 UNION ALL SELECT name, "
                 "count(*) FROM spans GROUP BY 1 UNION ALL SELECT 'frames', count(*) FROM frames "
                 "UNION ALL SELECT substr(text, -5), 1 FROM messages ORDER BY 1");
}

TEST(StreamFormat, TheFirstVersionStaysReadable) {
  json counts;
  for (const json& row : contents_of(first_version()))
    counts[row["name"].get<std::string>()] = row["count"];
  EXPECT_EQ(counts, json::parse(R"({"%ld": 2, "frames": 3, "inner": 2, "outer": 1, "physics": 1,
      "shown": 4, "tap": 4, "threaded": 4, "xxx 0": 1, "xxx 1": 1, "xxx 2": 1, "xxx 3": 1})"));
  EXPECT_THAT(info_of(first_version())["warnings"], IsEmpty());
}

TEST(StreamFormat, LaterPacketsAndFieldsAreSkippedAndALaterVersionIsNamed) {
  const TempFolder folder;
  const std::string spool = read_file(first_version());
  const std::string later = folder.write(
      "later", rewritten(spool, [](const StreamPacket& packet) {
        return PacketBuilder(packet.type).raw(packet.payload).number(300).text("new").finish() +
               PacketBuilder(40).text("new").finish();
      }));
  EXPECT_EQ(contents_of(later), contents_of(first_version()));
  EXPECT_THAT(info_of(later)["warnings"], IsEmpty());
  const RunResult refused = run_tickline({"info", folder.write("next", of_device(spool, 0, 2))});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("next: its stream has version 2"));
}

TEST(Uploads, MoreDevicesThanDescriptorsJoinWithACaptureAndEachFileCountsOnce) {
  constexpr int kDevices = 200;
  const TempFolder folder;
  const std::string spool = read_file(first_version());
  for (int number = 0; number < kDevices; ++number) {
    const std::string name = "uploads/" + std::to_string(number);
    fs::create_directories(folder.file(name));
    folder.write(name + "/a.tlspool", of_device(spool, number));
  }
  folder.write("uploads/0/again.tlspool", spool);
  folder.write("uploads/0/broken off.tlspool", spool.substr(0, spool.size() / 2));
  const std::string server = folder.file("server.tickline");
  ASSERT_EQ(run_tickline({"record", "-o", server, "--", device({}).front(), "work=5"}).status, 0);

  const RunOptions few_descriptors{.before_exec = [] {
    const rlimit limit{40, 40};
    setrlimit(RLIMIT_NOFILE, &limit);
  }};
  const auto expect_all_once = [&](const std::string& capture, const std::string& out) {
    const RunResult result = run_tickline(
        {"import", capture, folder.file("uploads"), first_version(), "-o", out}, few_descriptors);
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.err, HasSubstr("counted once"));
    const json info = info_of(out);
    EXPECT_EQ(info["zones"], kDevices * info_of(first_version())["zones"].get<int>() + 10);
    EXPECT_EQ(info["processes"].size(), kDevices + 1);
    EXPECT_EQ(info["clocks"].size(), kDevices + 1);
    EXPECT_THAT(info["warnings"], IsEmpty());
  };
  expect_all_once(server, folder.file("monday"));
  expect_all_once(folder.file("monday"), folder.file("tuesday"));
}

TEST(Uploads, ReadingCommandsTakeASpoolItsFolderOrAPackedOneOnStandardInput) {
  const TempFolder folder;
  run(device({"work=3", "finish-file", "work=4"}),
      {.environment = {"TICKLINE_SPOOL=" + folder.path()}});
  const std::string first = folder.file(std::ranges::min(folder.names()));
  EXPECT_EQ(info_of(first)["zones"], 6);
  EXPECT_EQ(info_of(folder.path())["zones"], 14);
  const RunResult piped = run_tickline({"stats", "-"}, {.input = run({"gzip", "-c", first}).out});
  EXPECT_EQ(piped.out, run_tickline({"stats", first}).out);
  EXPECT_THAT(piped.out, HasSubstr("inner"));
}

TEST(Uploads, ADamagedOneIsNamedAndKeepsOutNoOther) {
  const TempFolder folder;
  const std::string spool = read_file(first_version());
  std::string flipped = of_device(spool, 1);
  flipped[flipped.size() - 20] ^= 1;
  const RunResult result = run_tickline(
      {"import", "-o", folder.file("out"), first_version(),
       folder.write("flipped.tlspool", flipped),
       folder.write("cut.tlspool", of_device(spool, 2).substr(0, spool.size() - 20)),
       folder.write("stub.tlspool", spool.substr(0, 12)), folder.write("blank.tlspool", "")});
  EXPECT_EQ(result.status, 0);
  for (const char* name :
       {"cut.tlspool lacks its end", "stub.tlspool was left out", "blank.tlspool"})
    EXPECT_THAT(result.err, HasSubstr(name));
  const json info = info_of(folder.file("out"));
  EXPECT_EQ(info["complete"], false);
  EXPECT_EQ(info["zones"], 3 * info_of(first_version())["zones"].get<int>());
}

}  // namespace
}  // namespace tickline::test
