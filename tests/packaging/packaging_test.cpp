#include "packaging/user_project.hpp"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;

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

TEST_F(Packaging, FindPackageThroughALinkToLib) {
  install();
  shell("mkdir root; ln -s ../prefix/lib root/lib");
  build("C", "find_package(tickline REQUIRED)", "-DCMAKE_PREFIX_PATH=\"$PWD/root\"");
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
