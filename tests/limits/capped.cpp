#include "capped.hpp"

#include <sys/resource.h>

namespace tickline::test {

RunOptions under_cap([[maybe_unused]] std::size_t cap_bytes) {
  RunOptions options;
#ifndef TICKLINE_SANITIZED
  options.before_exec = [cap_bytes] {
    const rlimit data{cap_bytes, cap_bytes};
    setrlimit(RLIMIT_DATA, &data);
    // Each thread's stack counts in full.
    const rlimit stack{2 * kMiB, 2 * kMiB};
    setrlimit(RLIMIT_STACK, &stack);
  };
#endif
  return options;
}

RunResult Capped::tickline(const std::vector<std::string>& arguments, std::size_t cap_bytes) const {
  RunOptions options = under_cap(cap_bytes);
  options.environment = {"TMPDIR=" + outputs_.path()};
  return run_tickline(arguments, options);
}

std::string Capped::refusal_of(std::string_view trace, std::size_t cap_bytes) const {
  const std::string path = inputs_.write("trace", trace);
  const RunResult result = tickline({"import", path, "-o", capture_}, cap_bytes);
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(outputs_.names(), testing::IsEmpty());
  const std::string start = "tickline: " + path + ": ";
  if (!result.err.starts_with(start) || result.err.find('\n') != result.err.size() - 1) {
    ADD_FAILURE() << "not one line about the file: " << result.err;
    return "";
  }
  return result.err.substr(start.size(), result.err.size() - start.size() - 1);
}

nlohmann::json Capped::import(std::string_view trace, std::size_t cap_bytes) const {
  const RunResult result =
      tickline({"import", inputs_.write("trace", trace), "--force", "-o", capture_}, cap_bytes);
  EXPECT_EQ(result.status, 0) << result.err;
  return info();
}

nlohmann::json Capped::info() const {
  return nlohmann::json::parse(run_tickline({"info", "--json", capture_}).out);
}

std::int64_t Capped::count_of_warning(const nlohmann::json& info, std::string_view code) {
  for (const nlohmann::json& warning : info.at("warnings")) {
    if (warning.at("code").get<std::string>() == code) return warning.at("count");
  }
  return 0;
}

}  // namespace tickline::test
