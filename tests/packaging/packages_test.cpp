// The .deb and the tarball of `make package`, unpacked outside the checkout.

#include "packaging/user_project.hpp"

namespace tickline::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Packages : public Packaging {
 protected:
  void SetUp() override {
    if (TICKLINE_HAS_VIEWER == 0) GTEST_SKIP() << "a package needs the viewer";
    if (!std::filesystem::exists("/etc/debian_version")) GTEST_SKIP() << "not Debian or Ubuntu";
    // The strictest mask must not reach the packed files.
    shell(fmt::format("umask 077; '{}' '{}' out", source_path("scripts/package"), binary_path("")));
  }

  void expect_clean_files() const {
    EXPECT_EQ(shell(fmt::format("grep -rlF -e '{}' -e '{}' prefix || test $? = 1",
                                source_path("src"), binary_path("src"))),
              "");
    EXPECT_THAT(shell("readelf -SWd prefix/bin/* prefix/lib/*.so prefix/lib/tickline/*.so"),
                Not(ContainsRegex("\\.symtab|\\.debug_|RPATH|RUNPATH")));
    EXPECT_THAT(shell("readelf -SW prefix/lib/libtickline.a"), Not(HasSubstr(".debug_")));
    EXPECT_EQ(shell("find prefix -mindepth 1 ! -perm 644 ! -perm 755"), "");
  }

  void expect_manual_and_licences() const {
    const std::string manual = folder.file("prefix/share/doc/tickline/");
    EXPECT_THAT(read_file(manual + "LICENSE"), HasSubstr("Apache License"));
    EXPECT_THAT(read_file(manual + "NOTICES"),
                AllOf(HasSubstr("CLI11"), HasSubstr("uplot"), HasSubstr("Open Font License")));
    shell(fmt::format("python3 -B '{}' '{}'", source_path("tests/docs/check_links.py"), manual));
  }

  void expect_to_record() {
    recorder = folder.file("prefix/bin/tickline");
    build("C", "find_package(tickline REQUIRED)", "-DCMAKE_PREFIX_PATH=\"$PWD/prefix\"");
    expect_zones_from("build/app");
    shell(
        "export PKG_CONFIG_LIBDIR=prefix/lib/pkgconfig\n"
        "cc main.c -o app $(pkg-config --cflags --libs tickline)");
    expect_zones_from("./app");
    EXPECT_EQ(shell("sqlite3 app.tickline '.load prefix/lib/tickline_sqlite' "
                    "'SELECT count(*) FROM zones'"),
              "4\n");
    EXPECT_EQ(shell("prefix/bin/tickline record --auto -o auto.tickline -- sleep 0.01\n"
                    "prefix/bin/tickline sql auto.tickline --csv 'SELECT name FROM zones'"),
              "name\nsleep\n");
  }

  void expect_to_view() const {
    const ChildProcess viewer({recorder, "view", "--no-open", folder.file("app.tickline")});
    const std::string line = viewer.wait_for_output("\n");
    const auto get = [&](const std::string& path) {
      return shell(
          fmt::format("curl -fsS --noproxy '*' '{}{}'", line.substr(0, line.find('\n')), path));
    };
    const std::string page = get("");
    const std::size_t script = page.find("assets/", page.find("<script"));
    ASSERT_NE(script, std::string::npos) << page;
    EXPECT_THAT(get(page.substr(script, page.find('"', script) - script)), HasSubstr("api/v1"));
    EXPECT_EQ(nlohmann::json::parse(get("api/v1/info")).at("zones"), 4);
  }

  void expect_a_working_prefix() {
    expect_clean_files();
    expect_manual_and_licences();
    expect_to_record();
    expect_to_view();
  }
};

TEST_F(Packages, TheDebRecordsAndViews) {
  EXPECT_THAT(shell("dpkg-deb --field out/*.deb Depends"),
              AllOf(HasSubstr("libc6 (>= "), HasSubstr("libsqlite3-0"), Not(HasSubstr("-dev"))));
  EXPECT_EQ(shell("dpkg-deb --contents out/*.deb | awk '{print $2}' | uniq"), "root/root\n");
  shell("dpkg-deb --raw-extract out/*.deb root; cd root; md5sum --check --quiet DEBIAN/md5sums");
  shell("mv root/usr prefix; test -s prefix/share/doc/tickline/copyright");
  expect_a_working_prefix();
}

TEST_F(Packages, TheTarballRecordsAndViews) {
  EXPECT_EQ(shell("tar -tvf out/*.tar.gz | awk '{print $2}' | uniq"), "0/0\n");
  shell("tar -xpf out/*.tar.gz; mv tickline-* prefix");
  expect_a_working_prefix();
}

}  // namespace
}  // namespace tickline::test
