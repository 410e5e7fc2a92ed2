#include <filesystem>

#include "gates/checking.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using testing::HasSubstr;

void step_once(ScriptedRun& run) {
  run.frames(1, 0, [&](int) { run.zone({"step"}, kMs); });
}

TEST_F(Checking, AFaultInTheFileIsNamedWithItsLineBeforeTheCaptureIsRead) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "1: the file has no budgets"},
      {"version=2\nfuture=1", "1: this tickline reads budgets of version 1"},
      {"\nbaselin='x'\n[[frame]]\nmax='1s'", "2: unknown key 'baselin'"},
      {"\n[[frames]]\nmax='1s'", "2: unknown kind of budget 'frames'"},
      {"[[zone]]\nnmae='a'\nmax='1s'", "2: unknown key 'nmae'"},
      {"[[frame]]\np99.9='1s'", "2: unknown key 'p99.9'"},
      {"[[frame]]\np999='1s'", "2: unknown key 'p999'"},
      {"[[frame]]\np0='1s'", "2: unknown key 'p0'"},
      {"[[frame]]\n\np99=16.6", "3: p99: 16.6 is not a time"},
      {"[[frame]]\np99='16'", "2: p99: \"16\" is not a time"},
      {"[[frame]]\np99='16,6ms'", "2: p99: \"16,6ms\" is not a time"},
      {"[[frame]]\np99='-1ms'", "2: p99: \"-1ms\" is not a time"},
      {"[[frame]]\np99=16.6ms", "2: not valid TOML"},
      {"[[frame]]\np99='1ms'\np99='2ms'", "3: not valid TOML"},
      {"[[frame]]\nhitches=1.5", "2: hitches: 1.5 is not a whole number"},
      {"[[frame]]\nhitches=true", "2: hitches: this boolean is not"},
      {"[[frame]]\nname=['a']\nhitches=1", "2: name: this array is not"},
      {"[[frame]]\nhitch_over='1ms'\nmax='1s'", "2: hitch_over limits nothing"},
      {"[[frame]]\nfrom='2s'\nto='1s'\nmax='1s'", "2: from is not earlier"},
      {"[[frame]]\nmax='1s'\n[[zone]]\nname='a'", "3: [[zone]] sets no limit"},
      {"[[zone]]\nmax='1s'", "1: [[zone]] needs a name"},
      {"[[counter]]\nname='a'\nmax=nan", "3: max: nan is not"},
      {"[[memory]]\nname='a'\npeak='2ms'", "3: peak: \"2ms\" is not a size"},
      {"[[regression]]\nzone='a'\np50='5%'", "1: [[regression]] needs baseline"},
      {"baseline='x'\n[[regression]]\nzone='a'\np50=0.1", "4: p50: 0.1 is not a percentage"},
      {"baseline='x'\n[[regression]]\np50='5%'", "2: [[regression]] needs exactly one"},
      {"baseline='x'\n[[frame]]\nmax='1s'", "1: there is a baseline, but no"}};
  for (const auto& [budgets, cause] : cases) {
    const RunResult result = check(budgets);
    EXPECT_EQ(result.status, 2) << budgets;
    EXPECT_THAT(result.err, HasSubstr("b.toml:" + cause));
  }
}

TEST_F(Checking, TakesAFileFromWindowsUnderTheDefaultName) {
  write_run(capture, step_once);
  const RunOptions here{.folder = folder.path()};
  EXPECT_THAT(run_tickline({"check", capture}, here).err, HasSubstr("no tickline-budgets.toml"));
  folder.write("tickline-budgets.toml", "\xef\xbb\xbf[[frame]]\r\nmax = \"999 \u00b5s\"\r\n");
  EXPECT_EQ(run_tickline({"check", capture}, here).status, 1);
  EXPECT_THAT(check(std::string("\xff\xfe[\0", 4)).err, HasSubstr("UTF-16"));
}

TEST_F(Checking, JunitIsValidXmlWhateverTheNamesHold) {
  write_run(capture, [](ScriptedRun& run) {
    run.zone({"a<b>&\"c\" ]]> \x01\n\xef\xbf\xbf\u00e9"}, 2 * kMs);
    run.zone({"fine"}, kMs);
  });
  const std::string xml = folder.file("out.xml");
  EXPECT_EQ(
      check("[[zone]]\nname='*'\nmax='1ms'\n[[lock]]\nname=\"<\\u0000\"\nwaits=1", {"--junit", xml})
          .status,
      2);
  const char* script = R"(
import sys, xml.etree.ElementTree as tree
suite = tree.parse(sys.argv[1]).find("testsuite")
print(*map(suite.get, ["tests", "failures", "errors"]))
for case in suite: print(case.get("name"), case[0].tag))";
  const RunResult parsed = run({"python3", "-X", "utf8", "-c", script, xml});
  EXPECT_EQ(parsed.out,
            "3 1 1\na<b>&\"c\" ]]> \\x01\\n\\uffff\u00e9 max failure\nfine max system-out\n"
            "line 4 error\n")
      << parsed.err;
}

TEST_F(Checking, JunitReplacesAFileOnlyWithForceAndNeverAnInput) {
  write_run(capture, step_once);
  const std::string budgets = "[[frame]]\nmax='1s'";
  const std::string xml = folder.write("out.xml", "mine");
  EXPECT_THAT(check(budgets, {"--junit", xml}).err, HasSubstr("--force"));
  EXPECT_EQ(read_file(xml), "mine");
  EXPECT_THAT(check(budgets, {"--junit", capture, "--force"}).err, HasSubstr("is an input"));
  EXPECT_EQ(check(budgets, {"--junit", folder.file("absent/out.xml")}).status, 2);
  EXPECT_EQ(check(budgets, {"--junit", xml, "--force"}).status, 0);
  EXPECT_THAT(read_file(xml), HasSubstr(R"(failures="0")"));
}

TEST_F(Checking, AFailedCheckLeavesItsCauseInPlaceOfEarlierJunitResults) {
  write_run(capture, step_once);
  const std::string xml = folder.file("out.xml");
  const std::string good = folder.write("good.toml", "[[frame]]\nmax='1s'");
  const std::string compares = folder.write("base.toml", "[[regression]]\nzone='*'\np50='5%'");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{capture, "--budgets", folder.write("bad.toml", "[[frame")}, "not valid TOML"},
      {{capture, "--budgets", folder.file("absent.toml")}, "cannot open the budgets"},
      {{capture}, "no tickline-budgets.toml"},
      {{capture, "--budgets", good, "--from", "<soon>"}, "<soon>"},
      {{folder.file("absent.tickline"), "--budgets", good}, "absent.tickline"},
      {{folder.write("junk.tickline", "junk"), "--budgets", good}, "junk.tickline"},
      {{capture, "--budgets", compares, "--baseline", folder.file("lost")}, "lost"},
      {{"-", "--budgets", compares, "--baseline", "-"}, "only one"}};
  const char* script = R"(
import sys, xml.etree.ElementTree as tree
suite = tree.parse(sys.argv[1]).find("testsuite")
print(suite.get("tests"), suite.get("errors"), suite.find("testcase/error").text))";
  for (auto [words, cause] : cases) {
    ASSERT_EQ(check("[[frame]]\nmax='1s'", {"--junit", xml, "--force"}).status, 0);
    words.insert(words.begin(), {"check", "--junit", xml, "--force"});
    EXPECT_EQ(run_tickline(words, {.folder = folder.path()}).status, 2) << cause;
    EXPECT_THAT(run({"python3", "-c", script, xml}).out,
                testing::AllOf(testing::StartsWith("1 1 "), HasSubstr(cause)));
  }
  std::filesystem::remove(xml);
  EXPECT_EQ(check("[[frame", {"--junit", xml}).status, 2);
  EXPECT_THAT(read_file(xml), HasSubstr("not valid TOML"));
}

TEST_F(Checking, JunitSparesTheBaselineEvenIfTheBudgetsCannotBeRead) {
  write_run(capture, step_once);
  const std::string baseline = write_run(folder.file("main.tickline"), step_once);
  const std::string bytes = read_file(baseline);
  for (const std::string rest : {"[[regression]]\nzone='*'\np50='5%'", "[[regression"}) {
    EXPECT_EQ(check("baseline='main.tickline'\n" + rest, {"--junit", baseline, "--force"}).status,
              2);
    EXPECT_EQ(read_file(baseline), bytes);
  }
}

// Whether they hold depends on the machine, but each must be measured.
TEST_F(Checking, TheManualsBudgetsSuitTheExampleGame) {
  ASSERT_EQ(run_tickline(
                {"record", "--lossless", "-o", capture, binary_path("bin/game"), "--frames", "90"})
                .status,
            0);
  std::filesystem::copy(capture, folder.file("main.tickline"));
  const std::string page = read_file(source_path("docs/gates.md"));
  const std::string fence = "```toml\n";
  int examples = 0;
  for (std::size_t at = 0; (at = page.find(fence, at)) != std::string::npos; ++examples) {
    at += fence.size();
    const RunResult result = check(page.substr(at, page.find("```", at) - at));
    EXPECT_LE(result.status, 1) << result.err;
    EXPECT_THAT(result.out, HasSubstr(", 0 errors"));
  }
  EXPECT_EQ(examples, 2);
}

}  // namespace
}  // namespace tickline::test
