// Files that are small and stand for something huge.

#include "capped.hpp"
#include "formats/compressing.hpp"
#include "formats/go/wire.hpp"
#include "formats/perfetto_files.hpp"

namespace tickline::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using GoType = formats::go::Type;

constexpr const char* kEvent = R"({"ph":"X","name":"kept","pid":1,"tid":1,"ts":1,"dur":1})";
constexpr const char* kSpan =
    R"({"traceId":"0af7651916cd43dd8448eb211c80319c","spanId":"b7ad6b7169203331","name":"kept",)"
    R"("startTimeUnixNano":"1","endTimeUnixNano":"2"})";
constexpr const char* kBomb =
    "it unpacks to more than the limit of 500 times the size of the file; if it is a real trace, "
    "unpack it first";

std::string times(std::size_t count, const std::string& bytes) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += bytes;
  return all;
}

// Frames of zstd that unpack to so many MiB of one byte.
std::string run_of(char byte, std::size_t size_mib) {
  return times(size_mib, zstd(std::string(kMiB, byte)));
}

std::string go_record(GoType type, std::initializer_list<std::uint64_t> numbers) {
  std::string bytes(1, static_cast<char>(type));
  for (const std::uint64_t number : numbers) bytes += proto::varint(number);
  return bytes;
}

std::string go_batch(std::uint64_t thread, const std::string& payload) {
  return go_record(GoType::kBatch, {1, thread, 1, payload.size()}) + payload;
}

// Thread 1 runs a goroutine.
std::string go_start() {
  return "go 1.23 trace\0\0\0"s +
         go_batch(formats::go::kNobody, go_record(GoType::kFrequency, {1'000'000'000})) +
         go_batch(1, go_record(GoType::kProcStatus, {0, 0, 1}) +
                         go_record(GoType::kGoStatus, {0, 1, 1, 2}));
}

using Bombs = Capped;

TEST_F(Bombs, AreRefusedInEitherLayerOfEitherKind) {
  const std::string start = "["s + kEvent + R"(,{"name":")";
  EXPECT_EQ(refusal_of(gzip(start, 9) + times(200, gzip(std::string(kMiB, 'x'), 9))), kBomb);
  // A terabyte.
  EXPECT_EQ(refusal_of(zstd(zstd(start)) + times(1024, zstd(run_of('x', 1024)))), kBomb);
  // Padding gives the inner layer nothing to pass on.
  EXPECT_EQ(refusal_of(zstd(gzip(start, 9)) + run_of('\0', 200)), kBomb);
}

TEST_F(Bombs, AreRefusedWhateverTheyClaimToHold) {
  for (const std::string& start : {R"({"resourceSpans":[{"resource":{"x":")"s, "SQLite format 3\0"s,
                                   proto::slice(1, "kept", 1, 2) + "\x0a\xff\xff\xff\xff\x7f"}) {
    EXPECT_EQ(refusal_of(zstd(start) + run_of('x', 200)), kBomb) << start;
  }
}

TEST_F(Bombs, InsidePerfettosPacketsAreRefused) {
  const std::string padding = proto::packet(proto::bytes(900, std::string(kMiB, 'x')));
  // Neither the packet nor the file packs too well by itself.
  const std::string packet = proto::packet(proto::bytes(50, gzip(padding, 1)));
  EXPECT_EQ(
      refusal_of(zstd(proto::slice(1, "kept", 1, 2) + times(200, packet))),
      "its compressed packets unpack to more than the limit of 500 times the size of the file");
}

TEST_F(Bombs, MadeOfPerfettosInternedTextsAreRefused) {
  const std::string trace =
      proto::packet(proto::cleared() + proto::interned(2, 1, std::string(100'000, 'x'))) +
      times(2000, proto::at(1, proto::on(1) + proto::begins(1)));
  EXPECT_THAT(refusal_of(trace), HasSubstr("repeat interned texts to more than the limit"));
}

TEST_F(Bombs, InAFolderAreLeftOutWhole) {
  inputs_.write("good.json", "["s + kEvent + "]");
  inputs_.write("bomb.json.zst", zstd("["s + kEvent + ",\"") + run_of('x', 200));
  const RunResult result = tickline({"import", inputs_.path(), "-o", capture_}, 256 * kMiB);
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr(kBomb));
  EXPECT_EQ(info().at("zones"), 1);
}

using Sizes = Capped;

TEST_F(Sizes, AZstdWindowPastTheLimitIsNeverAllocated) {
  // A frame's header that asks for 1 GiB, and an empty block.
  EXPECT_THAT(refusal_of("\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00"s),
              HasSubstr("needs a window of over 128 MiB"));
}

// At this level it packs about 230 times, so it is no bomb.
TEST_F(Sizes, AStringLargerThanMemoryIsSkipped) {
  const std::string string = times(200, gzip(std::string(kMiB, 'x'), 1));
  const nlohmann::json chrome = import(
      gzip(R"([{"ph":"X","name":")", 9) + string + gzip("\"},"s + kEvent + "]", 9), 192 * kMiB);
  EXPECT_EQ(chrome.at("zones"), 1);
  EXPECT_EQ(chrome.at("skipped_events"), 1);
  const nlohmann::json otlp =
      import(gzip(R"({"resourceSpans":[{"scopeSpans":[{"spans":[{"name":")", 9) + string +
                 gzip("\"},"s + kSpan + "]}]}]}", 9),
             192 * kMiB);
  EXPECT_EQ(otlp.at("spans"), 1);
  EXPECT_EQ(otlp.at("skipped_events"), 1);
}

TEST_F(Sizes, MillionsOfLevelsTakeNeitherStackNorMemory) {
  const std::string deep = run_of('[', 4) + run_of(']', 4);
  EXPECT_EQ(import(zstd(R"({"other":)") + deep + zstd(R"(,"traceEvents":[)"s + kEvent + "]}"))
                .at("zones"),
            1);
  EXPECT_EQ(import(zstd(R"({"resourceSpans":[{"other":)") + deep +
                   zstd(R"(,"scopeSpans":[{"spans":[)"s + kSpan + "]}]}]}"))
                .at("spans"),
            1);
}

using GoLimits = Capped;

TEST_F(GoLimits, RegionsThatNeverEndAreRefused) {
  const std::string begins = times(10'000, go_record(GoType::kRegionBegin, {0, 0, 0, 0}));
  EXPECT_THAT(refusal_of(go_start() + times(401, go_batch(1, begins)), 384 * kMiB),
              HasSubstr("more than 4,000,000 regions are open"));
}

TEST_F(GoLimits, TooManyThreadsOrProcessorsAreRefused) {
  std::string threads = go_start();
  for (std::uint64_t thread = 2; thread <= 65'537; ++thread)
    threads += go_batch(thread, go_record(GoType::kHeapGoal, {0, 1}));
  EXPECT_THAT(refusal_of(threads), HasSubstr("65,536 threads"));
  EXPECT_THAT(refusal_of(go_start() + go_batch(1, go_record(GoType::kProcsChange, {0, 16'385, 0}))),
              HasSubstr("16,384"));
}

class Budgets : public Capped {
 protected:
  RunResult check(const std::string& budgets) const {
    return tickline({"check", inputs_.write("trace", "["s + kEvent + "]"), "--budgets",
                     inputs_.write("budgets.toml", budgets)},
                    128 * kMiB);
  }
  std::string refusal_of_budgets(const std::string& budgets) const {
    const RunResult result = check(budgets);
    EXPECT_EQ(result.status, 2);
    return result.err;
  }
};

TEST_F(Budgets, PastALimitAreRefused) {
  EXPECT_THAT(refusal_of_budgets(std::string(kMiB + 1, '\n')), HasSubstr("the limit is 1 MiB"));
  EXPECT_THAT(refusal_of_budgets("a = " + std::string(500'000, '[')), HasSubstr("depth of 256"));
  for (const std::string& key : {times(400'000, "a.") + "a = 1", "[" + times(400'000, "a.") + "a]",
                                 times(100'000, R"("\"=".'#'.)") + "a = 1"}) {
    EXPECT_THAT(refusal_of_budgets("# it's\n" + key),
                HasSubstr("budgets.toml:2: a key has more than the limit of 16 parts"));
  }
}

TEST_F(Budgets, DotsInTextsAndCommentsAreNoPartsOfAKey) {
  const std::string dots(40, '.');
  const RunResult result =
      check("#" + dots + "\n[[zone]]\nname = 'kept'\nmax = \"\"\"1." + std::string(3, '0') +
            "ms\"\"\"\n[[zone]]\nname = \"\\\"" + dots + "\"\nmax = '1ms'\n");
  EXPECT_THAT(result.out + result.err, HasSubstr("\"" + dots));
}

}  // namespace
}  // namespace tickline::test
