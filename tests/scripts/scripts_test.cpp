#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "support/child_process.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Script : public testing::Test {
 protected:
  std::string write(const std::string& name, std::string_view text) const {
    fs::create_directories(fs::path(folder.file(name)).parent_path());
    return folder.write(name, text);
  }

  TempFolder folder;
};

class CheckLayers : public Script {
 protected:
  CheckLayers() {
    write("src/model/time.hpp", "#include <cstdint>\n");
    write("src/store/reader.hpp", "#include \"model/time.hpp\"\n");
  }
  RunResult check() const { return run({source_path("scripts/check_layers.py"), folder.path()}); }
};

TEST_F(CheckLayers, AcceptsIncludesThatPointDown) {
  EXPECT_EQ(check().status, 0);
}

TEST_F(CheckLayers, RefusesOneThatPointsUpHoweverItIsSpelled) {
  for (const char* name :
       {"\"store/reader.hpp\"", "<store/reader.hpp>", "\"../store/reader.hpp\""}) {
    write("src/model/sink.hpp", fmt::format("\n#  include {}\n", name));
    const RunResult result = check();
    EXPECT_EQ(result.status, 1) << name;
    EXPECT_EQ(result.err, "src/model/sink.hpp:2: model may not include store\n");
  }
}

TEST_F(CheckLayers, RefusesAFolderThatItDoesNotKnow) {
  write("src/util/misc.hpp", "");
  const RunResult result = check();
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("'util' is not a layer"));
}

TEST_F(CheckLayers, RefusesTwoTypesOfOneName) {
  write("src/model/a.hpp", "namespace tickline {\nstruct Hitch {\n};\n}\n");
  write("src/model/b.hpp", "namespace tickline {\nenum class Hitch : char {};\n}\n");
  EXPECT_EQ(check().err, "src/model/b.hpp: tickline::Hitch is also defined in src/model/a.hpp\n");
}

class Tidy : public Script {
 protected:
  void SetUp() override {
    if (run({"sh", "-c", "command -v clang-tidy-22"}).status != 0) GTEST_SKIP() << "no clang-tidy";
  }

  void write_checkout(const std::string& name, std::string_view flags = "") const {
    write(name + "/.clang-tidy",
          "{Checks: '-*,modernize-use-nullptr', WarningsAsErrors: '*', HeaderFilterRegex: '.*'}");
    write(name + "/a.hpp", "#ifdef OLD\nint* const kOld = 0;\n#endif\ntypedef int Count;\n");
    write(name + "/a.cpp", "#include <a.hpp>\n");
    write(name + "/build/compile_commands.json",
          fmt::format(R"([{{"directory": "{0}/build", "file": "{0}/a.cpp",
                            "command": "c++ -I{0} {1} -o a.o -c {0}/a.cpp"}}])",
                      folder.file(name), flags));
  }

  RunResult tidy(const std::string& name) const {
    return run(
        {source_path("scripts/tidy.py"), "--root", folder.file(name), folder.file(name + "/build")},
        {.environment = {"XDG_CACHE_HOME=" + folder.file("cache")}});
  }
};

TEST_F(Tidy, ACleanResultServesAnotherCheckout) {
  write_checkout("one");
  write_checkout("two");
  EXPECT_EQ(tidy("one").out, "clang-tidy: 0 unchanged, 1 clean, 0 failed\n");
  EXPECT_EQ(tidy("two").out, "clang-tidy: 1 unchanged, 0 clean, 0 failed\n");
}

TEST_F(Tidy, AChangedHeaderFlagOrConfigurationIsCheckedAgain) {
  write_checkout("one");
  ASSERT_EQ(tidy("one").status, 0);

  write("one/a.hpp", "int* const kNone = 0;\n");
  EXPECT_THAT(tidy("one").out, HasSubstr("modernize-use-nullptr"));
  EXPECT_EQ(tidy("one").status, 1) << "a failure must not be remembered as clean";

  write_checkout("one", "-DOLD");
  EXPECT_THAT(tidy("one").out, HasSubstr("modernize-use-nullptr"));

  write_checkout("one");
  write("one/.clang-tidy",
        "{Checks: '-*,modernize-use-using', WarningsAsErrors: '*', HeaderFilterRegex: '.*'}");
  EXPECT_THAT(tidy("one").out, HasSubstr("modernize-use-using"));
}

// The script runs with a PATH of the test's making, so it cannot reach the real package manager.
class InstallPackages : public Script {
 protected:
  InstallPackages() {
    write("packages.txt", "build  the-tool  tool\ntest,lint  the-checker  checker\n");
    add_command("tool", "");
    add_command("sudo", "\"$@\"");
    add_command("env", "shift; \"$@\"");
  }

  void add_command(const std::string& name, std::string_view body) const {
    fs::permissions(write("bin/" + name, fmt::format("#!/bin/sh\n{}\n", body)),
                    fs::perms::owner_all);
  }

  RunResult install(const std::string& set) const {
    return run({source_path("scripts/install-packages"), "build", set},
               {.environment = {"PATH=" + folder.file("bin"),
                                "TICKLINE_PACKAGE_LIST=" + folder.file("packages.txt")}});
  }
};

TEST_F(InstallPackages, DoesNothingWhenAllIsThere) {
  add_command("apt-get", "echo apt-get \"$@\" >&2");
  const RunResult result = install("build");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out + result.err, "");
}

TEST_F(InstallPackages, SaysSoAndThenInstallsOnlyWhatIsMissing) {
  add_command("apt-get", "echo apt-get \"$@\" >&2");
  const RunResult result = install("lint");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, testing::MatchesRegex("Installing missing [a-z -]*: the-checker\n"
                                                "apt-get update -qq\n"
                                                "apt-get install .*recommends the-checker\n"));
}

TEST_F(InstallPackages, ListsWhatIsMissingOnOtherSystems) {
  const RunResult result = install("test");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("(in Debian: the-checker)"));
}

TEST_F(InstallPackages, RefusesAnUnknownSet) {
  const RunResult result = install("tset");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("no set named 'tset'"));
}

}  // namespace
}  // namespace tickline::test
