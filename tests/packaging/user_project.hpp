#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/child_process.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {

// A user's project, in a folder outside the checkout.
class Packaging : public testing::Test {
 protected:
  Packaging() {
    const std::string program = read_file(source_path("tests/packaging/consumer/main.c"));
    folder.write("main.c", program);
    folder.write("main.cpp", program);
  }

  std::string shell(const std::string& script) const {
    const RunResult result = run({"sh", "-ec", script}, {.folder = folder.path()});
    if (result.status != 0) throw std::runtime_error(script + "\n" + result.out + result.err);
    return result.out;
  }

  // Installs, then moves the tree to ./prefix, so that a remembered path would break.
  void install() {
    shell(fmt::format("cmake --install '{}' --prefix \"$PWD/first\"; mv first prefix",
                      binary_path("")));
    recorder = folder.file("prefix/bin/tickline");
  }

  // Copies files rather than cloning: the checkout may be a tarball, or have uncommitted changes.
  void copy_sources() const {
    std::filesystem::create_directory(folder.file("tickline"));
    for (const char* name : {"CMakeLists.txt", "cmake", "include", "src", "examples"}) {
      std::filesystem::copy(source_path(name), folder.file("tickline/") + name,
                            std::filesystem::copy_options::recursive);
    }
  }

  void build(std::string_view language, std::string_view get_tickline,
             std::string_view flags = "") const {
    folder.write("CMakeLists.txt",
                 fmt::format("cmake_minimum_required(VERSION 3.16)\n"
                             "project(app LANGUAGES {})\n"
                             "{}\n"
                             "add_executable(app main.{})\n"
                             "target_link_libraries(app PRIVATE tickline::runtime)\n",
                             language, get_tickline, language == "C" ? "c" : "cpp"));
    shell(fmt::format("cmake -G Ninja -B build {}; cmake --build build", flags));
  }

  void expect_zones_from(const std::string& program) const {
    const std::string stats = shell(
        fmt::format("'{0}' record --force -o app.tickline -- {1}; '{0}' stats --json app.tickline",
                    recorder, program));
    const auto report = nlohmann::json::parse(stats);
    std::map<std::string, int> counts;
    for (const auto& zone : report.at("zones")) counts[zone.at("name")] = zone.at("count");
    EXPECT_THAT(counts, testing::ElementsAre(testing::Pair("inner", 3), testing::Pair("outer", 1)));
  }

  void expect_only_the_runtime() const {
    EXPECT_EQ(shell("find build -name '*.a' -printf '%f\\n'"), "libtickline.a\n");
    // A search for a package leaves one of these in the cache, whether it succeeds or not.
    const std::string cache = read_file(folder.file("build/CMakeCache.txt"));
    for (const char* trace : {"PKG_CONFIG", "SQLite3", "ZLIB", "configuration file for"}) {
      EXPECT_THAT(cache, testing::Not(testing::HasSubstr(trace)));
    }
    EXPECT_EQ(shell("cmake --install build --prefix unused >/dev/null; find . -name unused"), "");
  }

  TempFolder folder;
  std::string recorder = binary_path("bin/tickline");
};

}  // namespace tickline::test
