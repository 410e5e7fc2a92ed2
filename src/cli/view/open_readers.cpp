#include "cli/view/open_readers.hpp"

#include <fmt/core.h>

#include "cli/open_input.hpp"
#include "cli/progress_line.hpp"

namespace tickline::cli {

std::unique_ptr<server::ReaderPool> open_readers(const std::vector<std::string>& paths) {
  std::string name = input_name(paths.at(0));
  // The viewer shows what follows the last slash.
  while (name.size() > 1 && name.ends_with('/')) name.pop_back();
  if (paths.size() > 1) name += fmt::format(" and {} more", paths.size() - 1);
  ProgressLine progress(paths);
  const InputCapture capture(paths, progress.callback());
  return std::make_unique<server::ReaderPool>(
      server::CaptureFile{capture.path(), name, capture.is_temporary()});
}

std::unique_ptr<server::ReaderPool> open_readers(const std::optional<std::string>& path) {
  return path ? open_readers(std::vector{*path}) : nullptr;
}

}  // namespace tickline::cli
