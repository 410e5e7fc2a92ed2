// The searches that take several bytes of JSON at once, at every alignment.

#include "formats/json/scan.hpp"

#include <gtest/gtest.h>

#include <string>

#include "formats/spans/landmarks.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using formats::Scan;
using formats::spans::Swallowed;

TEST(JsonScan, EndsAStringWhereAWalkByBytesDoes) {
  check_property(300, [](Dice& dice, int size) {
    std::string text = R"({"a":")";
    std::size_t end = text.size();
    for (int i = 0; i < size; ++i)
      text += "\\\"\\}\xa2\xdc"[dice.between(0, 5)] + std::string(dice.between(0, 20), 'x');
    text += R"(x")";
    while (text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    text.insert(end + 1, "}");
    const Scan scan = formats::scan_object(text);
    EXPECT_EQ(scan.outcome, Scan::Outcome::kWhole);
    EXPECT_EQ(scan.bytes, end + 2);
  });
}

TEST(JsonScan, FindsWhatASpanHasSwallowedWhereverItStands) {
  for (std::size_t bytes = 0; bytes < 24; ++bytes) {
    const auto swallowed = [&](const std::string& rest) {
      return formats::spans::swallowed_by(R"({"startTime":1,"status":")" + std::string(bytes, 's') +
                                          R"(","spanId":"1",)" + rest);
    };
    EXPECT_EQ(swallowed(R"("name":"startTime","kind":"spans"})"), Swallowed::kNothing);
    EXPECT_EQ(swallowed(R"("links":[{"startTime":2}]})"), Swallowed::kSpan);
    EXPECT_EQ(swallowed(R"("spans":[]})"), Swallowed::kGroup);
    EXPECT_EQ(swallowed(R"("processes":{}})"), Swallowed::kGroup);
  }
}

}  // namespace
}  // namespace tickline::test
