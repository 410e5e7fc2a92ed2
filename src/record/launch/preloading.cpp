#include "record/launch/preloading.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "context/auto_settings.h"
#include "context/preload_check.h"
#include "model/error.hpp"

namespace tickline::record {
namespace {

// With the value that it has here, if any.
std::string extended(const char* variable, const std::string& first) {
  const char* given = std::getenv(variable);
  const bool has_given = given != nullptr && *given != '\0';
  return fmt::format("{}={}{}{}", variable, first, has_given ? ":" : "", has_given ? given : "");
}

}  // namespace

Preloading::Preloading(const AutoOptions& options) {
  std::error_code unknown;
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path() /
      "lib/tickline";
  std::string library = folder / TL_AUTO_LIBRARY;
  if (access(library.c_str(), R_OK) != 0) throw_system_error("--auto needs " + library);
  // LD_PRELOAD has no way to quote these.
  if (library.find_first_of(" :$") != std::string::npos) {
    folder_ = FileDescriptor(open(folder.c_str(), O_PATH | O_CLOEXEC));
    library = fmt::format("/proc/{}/fd/{}/{}", getpid(), folder_.get(), TL_AUTO_LIBRARY);
  }
  std::string settings = TL_AUTO_VARIABLE "=on";
  for (const std::string& word : options.stored) settings += "," + word;
  if (options.function_depth != 0) settings += fmt::format(",depth={}", options.function_depth);
  // AddressSanitizer otherwise refuses to run behind another library.
  environment_ = {settings, extended("LD_PRELOAD", library),
                  extended("ASAN_OPTIONS", "verify_asan_link_order=0")};
}

std::optional<std::string> why_not_preloaded(const std::string& program) {
  const char* why = tl_why_not_preloaded(program.c_str());
  if (why == nullptr) return std::nullopt;
  return fmt::format("--auto cannot attach to {}: {}", program, why);
}

}  // namespace tickline::record
