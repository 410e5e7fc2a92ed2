#include "bench/harness/bench.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "model/error.hpp"

namespace tickline::bench {

Results parse_results(const std::string& out) {
  Results results;
  std::istringstream lines(out);
  for (std::string key; lines >> key;) lines >> results[key];
  return results;
}

Bench::Bench(double scale, const std::filesystem::path& parent_folder) : scale_(scale) {
  std::string name = parent_folder / "bench-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw_system_error(parent_folder.string());
  folder_ = name;
}

Bench::~Bench() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::int64_t Bench::scaled(double full_count) const {
  return std::max<std::int64_t>(std::llround(full_count * scale_), 1);
}

std::filesystem::path programs_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::string program(const std::string& name) {
  return programs_folder() / name;
}

double measure_floor_ns(const Bench& bench) {
  Process floor({program("workload_plain"), "floor", std::to_string(bench.scaled(21))});
  return parse_results(floor.wait().out).at("floor_ns");
}

std::int64_t capture_info(const std::string& capture, const char* key) {
  Process info({program("tickline"), "info", "--json", capture});
  return nlohmann::json::parse(info.wait().out).at(key);
}

}  // namespace tickline::bench
