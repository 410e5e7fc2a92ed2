// Runs the measures and prints one table. Exit status: 0 all targets met, 1 one missed, 2 failure.

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "bench/measures/measures.hpp"
#include "model/error.hpp"

namespace tickline::bench {
namespace {

struct Options {
  double scale = 1;
  std::filesystem::path folder = programs_folder().parent_path();
  std::vector<Measure> measures;
};

[[noreturn]] void refuse(std::string_view word) {
  std::string names;
  for (const Measure& measure : kMeasures) names += fmt::format(" {}", measure.name);
  throw Error(
      fmt::format("cannot use '{}'\n"
                  "usage: tickline_bench [--scale 0.1] [--folder FOR_LARGE_FILES] [MEASURE...]\n"
                  "measures:{}",
                  word, names));
}

Options parse_options(int argc, char** argv) {
  Options options;
  for (int index = 1; index < argc; ++index) {
    const std::string_view word = argv[index];
    if (word == "--scale" && index + 1 < argc) {
      char* end = nullptr;
      options.scale = std::strtod(argv[++index], &end);
      if (*end != '\0' || !(options.scale > 0 && options.scale <= 1000)) refuse(argv[index]);
    } else if (word == "--folder" && index + 1 < argc) {
      options.folder = argv[++index];
    } else {
      const auto* measure = std::ranges::find(kMeasures, word, &Measure::name);
      if (measure == kMeasures.end()) refuse(word);
      options.measures.push_back(*measure);
    }
  }
  if (options.measures.empty()) options.measures.assign(kMeasures.begin(), kMeasures.end());
  return options;
}

int run(const Options& options) {
  const Bench bench(options.scale, options.folder);
  const auto tickline = make_tickline(bench);
  const char* const tracy_capture = TICKLINE_TRACY_CAPTURE;
  const auto tracy = *tracy_capture == '\0' ? nullptr : make_tracy(bench, tracy_capture);

  Rows table;
  bool failed = false;
  for (const Measure& measure : options.measures) {
    fmt::print(stderr, "measuring {}\n", measure.name);
    try {
      const Rows rows = measure.run(bench, *tickline);
      table.insert(table.end(), rows.begin(), rows.end());
      if (tracy && measure.applies_to_tracy) add_tracy_figures(table, measure.run(bench, *tracy));
    } catch (const std::exception& error) {
      // The other measures took minutes, and are still worth their table.
      fmt::print(stderr, "tickline_bench: {}: {}\n", measure.name, error.what());
      failed = true;
    }
  }

  fmt::print("{}", render(table));
  if (options.scale != 1) fmt::print("Scale {}; the targets are for scale 1.\n", options.scale);
  if (failed) return 2;
  return std::ranges::any_of(table, &Row::is_missed) ? 1 : 0;
}

}  // namespace
}  // namespace tickline::bench

int main(int argc, char** argv) {
  try {
    return tickline::bench::run(tickline::bench::parse_options(argc, argv));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tickline_bench: %s\n", error.what());
    return 2;
  }
}
