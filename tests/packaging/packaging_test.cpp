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
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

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
    fs::create_directory(folder.file("tickline"));
    for (const char* name : {"CMakeLists.txt", "cmake", "include", "src", "examples"}) {
      fs::copy(source_path(name), folder.file("tickline/") + name, fs::copy_options::recursive);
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
    EXPECT_THAT(counts, ElementsAre(Pair("inner", 3), Pair("outer", 1)));
  }

  void expect_only_the_runtime() const {
    EXPECT_EQ(shell("find build -name '*.a' -printf '%f\\n'"), "libtickline.a\n");
    // A search for a package leaves one of these in the cache, whether it succeeds or not.
    const std::string cache = read_file(folder.file("build/CMakeCache.txt"));
    for (const char* trace : {"PKG_CONFIG", "SQLite3", "ZLIB", "configuration file for"}) {
      EXPECT_THAT(cache, Not(HasSubstr(trace)));
    }
    EXPECT_EQ(shell("cmake --install build --prefix unused >/dev/null; find . -name unused"), "");
  }

  TempFolder folder;
  std::string recorder = binary_path("bin/tickline");
};

TEST_F(Packaging, InstallsTheDocumentedFiles) {
  install();
  for (const char* file :
       {"bin/tickline", "include/tickline/tickline.h", "include/tickline/tickline.hpp",
        "lib/libtickline.a", "lib/cmake/tickline/ticklineConfig.cmake",
        "lib/pkgconfig/tickline.pc"}) {
    EXPECT_TRUE(fs::is_regular_file(folder.file("prefix/") + file)) << file;
  }
}

TEST_F(Packaging, TheInstalledSqliteExtensionLoads) {
  install();
  folder.write("trace.json", R"([{"ph":"X","name":"step","ts":1,"dur":2,"pid":1,"tid":1}])");
  EXPECT_EQ(shell("prefix/bin/tickline import trace.json -o a.tickline >&2\n"
                  "sqlite3 a.tickline '.load prefix/lib/tickline_sqlite' "
                  "'SELECT name, duration_ns FROM zones'"),
            "step|2000\n");
}

TEST_F(Packaging, FindPackage) {
  install();
  build("CXX", "find_package(tickline 0.1 REQUIRED)", "-DCMAKE_PREFIX_PATH=\"$PWD/prefix\"");
  expect_zones_from("build/app");
}

TEST_F(Packaging, PkgConfigWithPlainCc) {
  install();
  shell(
      "export PKG_CONFIG_LIBDIR=prefix/lib/pkgconfig\n"
      "cc -std=c99 main.c -o app $(pkg-config --cflags --libs tickline)");
  expect_zones_from("./app");
}

TEST_F(Packaging, CodeForTracyRecordsThroughCMakeAndPkgConfig) {
  install();
  folder.write("main.c",
               "#include <tracy/TracyC.h>\n"
               "int main(void) {\n"
               "  TracyCZoneN(outer, \"outer\", 1);\n"
               "  for (int i = 0; i < 3; ++i) { TracyCZoneN(z, \"inner\", 1); TracyCZoneEnd(z); }\n"
               "  TracyCZoneEnd(outer);\n"
               "}\n");
  build("C", "find_package(tickline REQUIRED)\nlink_libraries(tickline::tracy)",
        "-DCMAKE_PREFIX_PATH=\"$PWD/prefix\"");
  expect_zones_from("build/app");
  shell(
      "export PKG_CONFIG_LIBDIR=prefix/lib/pkgconfig\n"
      "cc main.c -o app $(pkg-config --cflags --libs tickline-tracy)\n"
      "cc main.c -o own_switch -DTRACY_ENABLE $(pkg-config --cflags --libs tickline-compat)");
  expect_zones_from("./app");
  expect_zones_from("./own_switch");
}

TEST_F(Packaging, TheInstalledLibraryLinksIntoASharedOne) {
  install();
  folder.write("host.c", "int plugin_main(void);\nint main(void) { return plugin_main(); }\n");
  shell(
      "cc -shared -fPIC -Dmain=plugin_main -Iprefix/include main.c prefix/lib/libtickline.a "
      "-pthread -o libplugin.so\n"
      "cc host.c ./libplugin.so -o host");
  expect_zones_from("./host");
}

TEST_F(Packaging, FetchContentFromGit) {
  copy_sources();
  shell(
      "cd tickline; export GIT_CONFIG_GLOBAL=/dev/null; unset GIT_DIR GIT_INDEX_FILE\n"
      "git init -q -b main; git add .\n"
      "git -c user.name=Test -c user.email=test@example.invalid commit -qm Sources");
  build("CXX", fmt::format("include(FetchContent)\n"
                           "FetchContent_Declare(tickline GIT_REPOSITORY \"file://{}\" "
                           "GIT_TAG main)\n"
                           "FetchContent_MakeAvailable(tickline)",
                           folder.file("tickline")));
  expect_only_the_runtime();
  expect_zones_from("build/app");
}

TEST_F(Packaging, AddSubdirectoryNeedsNoCxxCompiler) {
  copy_sources();
  build("C", "add_subdirectory(tickline)", "-DCMAKE_CXX_COMPILER=/no/such/compiler");
  expect_only_the_runtime();
  expect_zones_from("build/app");
}

}  // namespace
}  // namespace tickline::test
