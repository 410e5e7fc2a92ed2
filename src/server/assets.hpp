#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "server/message.hpp"

namespace tickline::server {

struct EmbeddedFile {
  std::string_view path;  // Such as "/index.html".
  std::string_view content;
};

// The built viewer. cmake/EmbedViewer.cmake writes the definition.
std::span<const EmbeddedFile> embedded_files();

// The viewer's files: those in the binary, or else those below a folder.
class Assets {
 public:
  explicit Assets(const std::optional<std::string>& folder);

  Reply reply_to(const Request& request) const;

 private:
  std::optional<std::string> read(const std::string& path) const;

  std::optional<std::filesystem::path> folder_;
};

}  // namespace tickline::server
