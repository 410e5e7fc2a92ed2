// What holds for every format: containers, encodings, cuts and refusals.

#include <gmock/gmock.h>
#include <unistd.h>

#include <thread>

#include "compressing.hpp"
#include "formats/import.hpp"
#include "importing.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

// Larger than every buffer on the way.
constexpr int kManyZones = 20'000;
std::string long_trace() {
  Lines events;
  for (int i = 0; i < kManyZones; ++i) events.push_back(x_event("zone", 10 * i, 5));
  return trace_of(events);
}

void expect_whole_long_trace(const MemorySink& sink) {
  EXPECT_EQ(sink.zones.size(), kManyZones);
  EXPECT_EQ(warnings_of(sink), Counts{});
  EXPECT_TRUE(sink.complete);
}

TEST(Input, TellsTheFormatByContentNotByName) {
  const TempFolder folder;
  expect_whole_long_trace(import_file(folder.write("plain.gz", long_trace())));
  expect_whole_long_trace(import_file(folder.write("gzip.json", gzip(long_trace()))));
  expect_whole_long_trace(import_file(folder.write("zstd.pftrace", zstd(long_trace()))));
  expect_whole_long_trace(import_file(folder.write("twice", gzip(zstd(long_trace())))));
}

TEST(Input, ReadsEveryGzipMemberAndZstdFrame) {
  const std::string text = long_trace();
  const std::string first = text.substr(0, 1001);
  const std::string rest = text.substr(1001);
  expect_whole_long_trace(import_bytes(gzip(first) + gzip("") + gzip(rest) + "\0\0\0"s));
  const std::string skippable_frame = "\x50\x2a\x4d\x18\x02\0\0\0hi"s;
  expect_whole_long_trace(import_bytes(skippable_frame + zstd(first) + zstd("") + zstd(rest)));
}

TEST(Input, CutOffStreamGivesTheEventsBeforeTheCut) {
  for (const auto& [name, packed] :
       {std::pair{"gzip"s, gzip(long_trace())}, std::pair{"zstd"s, zstd(long_trace())}}) {
    const MemorySink sink = import_bytes(packed.substr(0, packed.size() * 3 / 4));
    EXPECT_GT(sink.zones.size(), kManyZones / 2);
    EXPECT_LT(sink.zones.size(), kManyZones);
    EXPECT_FALSE(sink.complete);
    EXPECT_EQ(warnings_of(sink), (Counts{{"cut_off", 1}}));
    EXPECT_THAT(sink.warnings.at("cut_off").message, HasSubstr(name + " data is cut off"));
  }
}

TEST(Input, WrongChecksumIsReported) {
  std::string packed = gzip(long_trace());
  packed[packed.size() - 6] ^= 1;
  const MemorySink sink = import_bytes(packed);
  EXPECT_EQ(sink.zones.size(), kManyZones);
  EXPECT_FALSE(sink.complete);
  EXPECT_THAT(sink.warnings.at("cut_off").message, HasSubstr("gzip data is corrupt"));
}

TEST(Input, GarbageAfterAZstdFrameLosesNothingBeforeIt) {
  const MemorySink sink = import_bytes(zstd(long_trace()) + "this is not a frame");
  EXPECT_EQ(sink.zones.size(), kManyZones);
  EXPECT_THAT(sink.warnings.at("cut_off").message, HasSubstr("zstd data is corrupt"));
}

TEST(Input, ReadsStandardInputFromAPipeThatTrickles) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const FileDescriptor own_input(dup(STDIN_FILENO));
  dup2(FileDescriptor(ends[0]).get(), STDIN_FILENO);
  std::thread writer([packed = gzip(long_trace()), out = FileDescriptor(ends[1])] {
    for (const char& byte : packed) ASSERT_EQ(write(out.get(), &byte, 1), 1);
  });
  MemorySink sink;
  std::vector<double> shares;
  formats::import_trace("-", sink, [&](std::string_view stage, double share) {
    if (stage == "reading") shares.push_back(share);
  });
  writer.join();
  dup2(own_input.get(), STDIN_FILENO);
  expect_whole_long_trace(sink);
  EXPECT_THAT(shares, AllOf(testing::Not(testing::IsEmpty()), testing::Each(testing::Lt(0))));
}

TEST(Input, ReadsByteOrderMarksUtf16AndCrlf) {
  const std::string narrow = "[\r\n{\"name\":\"é€😀\",\r\n\"ph\":\"X\",\"ts\":1,\"dur\":2\r\n}]\r\n";
  const std::u16string wide = u"[\r\n{\"name\":\"é€😀\",\"ph\":\"X\",\"ts\":1,\"dur\":2}]\r\n";
  for (const std::string& bytes : {narrow, "\xef\xbb\xbf" + narrow, utf16(u"\ufeff" + wide, false),
                                   utf16(u"\ufeff" + wide, true), utf16(wide, false),
                                   utf16(wide, true), gzip(utf16(u"\ufeff" + wide, false))}) {
    const MemorySink sink = import_bytes(bytes);
    EXPECT_THAT(zones_of(sink), ElementsAre("é€😀 1000+2000"));
    EXPECT_EQ(warnings_of(sink), Counts{});
  }
}

TEST(Input, ReadsLongUtf16) {
  const std::string text = long_trace();
  expect_whole_long_trace(import_bytes(utf16(std::u16string(text.begin(), text.end()), false)));
}

TEST(Input, RepairsHalfASurrogatePairInUtf16) {
  const MemorySink sink =
      import_bytes(utf16(u"[{\"name\":\"a\xd800z\",\"ph\":\"X\",\"ts\":0,\"dur\":0}]", false));
  EXPECT_THAT(zones_of(sink), ElementsAre("a\ufffdz 0+0"));
  EXPECT_EQ(warnings_of(sink), (Counts{{"repaired_text", 1}}));
}

TEST(Input, RefusesWhatIsMissingOrAFolder) {
  const TempFolder folder;
  EXPECT_THAT([&] { import_file(folder.file("gone")); },
              ThrowsMessage<Error>(folder.file("gone") + ": No such file or directory"));
  EXPECT_THAT([&] { import_file(folder.path()); },
              ThrowsMessage<Error>(folder.path() + ": this is a folder, not a trace file"));
}

TEST(Input, RefusesWhatIsEmptyOrForeignInOneLine) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "the file is empty"},
      {gzip(""), "the file is empty"},
      {" \r\n", "the file is empty"},
      {gzip(long_trace()).substr(0, 8), "the gzip data is cut off"},
      {"  name,start\nx,1\n", "'[' or '{' at byte 2"},
      {"\n\x08\x01\x02\x03", "not a supported trace"},
      {"SQLite format 3\0"s, "SQLite database"},
      {"PK\x03\x04", "zip archive"},
      {R"({"resourceSpans":[{"a":1}]})", "no spans up to byte 27"},
      {R"({"somethingElse":[{"a":1}]})", R"(no "traceEvents" list in the JSON up to byte 27)"},
      {R"({"traceEvents":{}})", R"(no "traceEvents" list)"},
      {"{not json}", R"(no "traceEvents" list in the JSON up to byte 1)"},
      {"[]", "the trace is empty"},
      {R"({"traceEvents":[{"ph":"M","name":"process_name"}]})", "the trace is empty"},
      {"[1,2,3]", "not a valid JSON object; first at byte 1"},
      {R"([ {"x":1}])", R"(without a "ph" of one character; first at byte 2)"},
      {R"([{"ph":"E","ts":1}])", "E events with no B before them; first at byte 1"},
      {R"([{"ph":"X","ts)", "cut off at byte 14"},
  };
  for (const auto& [bytes, cause] : cases) {
    EXPECT_THAT(refusal_of(bytes),
                AllOf(StartsWith("trace: "), HasSubstr(cause), testing::Not(HasSubstr("\n"))));
  }
}

TEST(Input, SeveralFilesShareASink) {
  const TempFolder folder;
  MemorySink sink;
  formats::import_trace(folder.write("a", trace_of({x_event("late", 50, 1)})), sink, {});
  formats::import_trace(folder.write("b", trace_of({x_event("early", 5, 1)})), sink, {});
  EXPECT_THAT(zones_of(sink), ElementsAre("late 50000+1000", "early 5000+1000"));
}

TEST(Input, ProgressComesOnTheCallersThreadAndCanStopAnyStage) {
  const TempFolder folder;
  const std::string path = folder.write("trace", long_trace() + trace_of({event('B', "b", 0)}));
  for (const std::string last_stage : {"reading", "pairing", "storing"}) {
    MemorySink sink;
    const auto stop = [&, caller = std::this_thread::get_id()](std::string_view stage,
                                                               double done) {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      EXPECT_THAT(done, AllOf(testing::Ge(0), testing::Le(1)));
      if (stage == last_stage) throw Error("stopped");
    };
    EXPECT_THAT([&] { formats::import_trace(path, sink, stop); }, ThrowsMessage<Error>("stopped"s));
    EXPECT_LT(sink.zones.size(), kManyZones);
  }
}

}  // namespace
}  // namespace tickline::test
