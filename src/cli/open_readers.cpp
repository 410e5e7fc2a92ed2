#include "cli/open_readers.hpp"

#include "cli/open_input.hpp"
#include "cli/terminal.hpp"

namespace tickline::cli {

std::unique_ptr<server::ReaderPool> open_readers(const std::optional<std::string>& path) {
  if (!path) return nullptr;
  StatusLine status;
  const InputCapture capture(*path, status.progress(input_name(*path)));
  return std::make_unique<server::ReaderPool>(
      server::CaptureFile{capture.path(), input_name(*path), capture.is_temporary()});
}

}  // namespace tickline::cli
