#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "bench/harness/process.hpp"

namespace tickline::bench {

// What a workload reported, by key.
using Results = std::map<std::string, double>;
Results parse_results(const std::string& out);

// What all measures share: the built programs, the scale, and a folder for their files.
class Bench {
 public:
  Bench(double scale, const std::filesystem::path& parent_folder);
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench();

  // At least 1.
  std::int64_t scaled(double full_count) const;
  std::string file(const std::string& name) const { return folder_ / name; }

 private:
  double scale_;
  std::filesystem::path folder_;
};

// Where this program and those that it runs were built.
std::filesystem::path programs_folder();
std::string program(const std::string& name);

// The floor's cost per zone at this moment.
double measure_floor_ns(const Bench& bench);
// A number from `tickline info --json`.
std::int64_t capture_info(const std::string& capture, const char* key);

}  // namespace tickline::bench
