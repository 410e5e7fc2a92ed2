#include "server/assets.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>

namespace tickline::server {
namespace {

namespace fs = std::filesystem;

const char* content_type(std::string_view path) {
  static constexpr std::array<std::pair<std::string_view, const char*>, 9> kTypes{{
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".txt", "text/plain; charset=utf-8"},
      {".json", kJsonType},
      {".map", kJsonType},
      {".svg", "image/svg+xml"},
      {".png", "image/png"},
      {".woff2", "font/woff2"},
  }};
  for (const auto& [ending, type] : kTypes) {
    if (path.ends_with(ending)) return type;
  }
  return "application/octet-stream";
}

// Neither ".." nor a link leads out of the folder.
std::optional<std::string> read_below(const fs::path& folder, const std::string& path) {
  if (path.find('\0') != std::string::npos) return std::nullopt;
  std::error_code failure;
  const fs::path file = fs::canonical(folder / fs::path(path).relative_path(), failure);
  const bool is_below =
      std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
  if (failure || !is_below || !fs::is_regular_file(file, failure)) return std::nullopt;
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return std::nullopt;
  return std::string(std::istreambuf_iterator<char>(stream), {});
}

}  // namespace

Assets::Assets(const std::optional<std::string>& folder) {
  if (!folder) return;
  std::error_code failure;
  folder_ = fs::canonical(*folder, failure);
  if (failure) throw Error(*folder + ": " + failure.message());
  if (!fs::is_directory(*folder_, failure)) throw Error(*folder + ": is not a folder");
}

Reply Assets::reply_to(const Request& request) const {
  const std::string path = request.path == "/" ? "/index.html" : request.path;
  if (std::optional<std::string> content = read(path)) {
    return {200, content_type(path), std::move(*content)};
  }
  return error_reply(404, !folder_ && embedded_files().empty()
                              ? "this tickline was built without its viewer, which needs Node.js 18"
                              : "there is no file " + path);
}

std::optional<std::string> Assets::read(const std::string& path) const {
  if (folder_) return read_below(*folder_, path);
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return std::string(file.content);
  }
  return std::nullopt;
}

}  // namespace tickline::server
