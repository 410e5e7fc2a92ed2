#include "cli/open_input.hpp"

#include <fmt/core.h>

#include <random>

#include "cli/temporary_path.hpp"
#include "formats/import.hpp"
#include "store/read/open_capture.hpp"
#include "store/writer.hpp"

namespace tickline::cli {

std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

std::unique_ptr<store::Reader> open_input(const std::string& path,
                                          const ProgressCallback& progress) {
  if (path != "-" && store::is_sqlite_file(path)) return std::make_unique<store::Reader>(path);
  // The reader keeps the file open after its name is gone.
  std::random_device random;
  const TemporaryPath scratch(
      fmt::format("{}/tickline-{:08x}{:08x}", temporary_folder(), random(), random()));
  const auto writer = store::Writer::create(scratch.get(), {store::WriteMode::kScratch});
  formats::import_trace(path, *writer, progress);
  writer->finish();
  return std::make_unique<store::Reader>(scratch.get(), input_name(path));
}

}  // namespace tickline::cli
