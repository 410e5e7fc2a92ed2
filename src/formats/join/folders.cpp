#include "formats/join/folders.hpp"

#include <algorithm>
#include <filesystem>

namespace tickline::formats {
namespace {

namespace fs = std::filesystem;

bool belongs_to_a_capture(const std::string& path) {
  std::error_code unknown;
  for (const std::string_view suffix : {"-wal", "-shm", "-journal"}) {
    if (path.ends_with(suffix)) return fs::exists(path.substr(0, path.rfind('-')), unknown);
  }
  return false;
}

void list_files(const fs::path& folder, int levels, std::vector<std::string>& files,
                const std::function<void(const Error&)>& on_failure) {
  std::error_code failure;
  std::vector<fs::path> folders;
  for (fs::directory_iterator entry(folder, failure); entry != fs::directory_iterator();
       entry.increment(failure)) {
    std::error_code gone;
    if (entry->path().filename().string().starts_with('.')) continue;
    if (entry->is_regular_file(gone)) {
      if (!belongs_to_a_capture(entry->path())) files.push_back(entry->path());
    } else if (levels > 1 && entry->is_directory(gone) && !entry->is_symlink(gone)) {
      folders.push_back(entry->path());
    }
  }
  if (failure) on_failure(Error(folder.string() + ": " + failure.message()));
  for (const fs::path& inner : folders) list_files(inner, levels - 1, files, on_failure);
}

}  // namespace

std::vector<std::string> files_below(const std::string& folder,
                                     const std::function<void(const Error&)>& on_failure) {
  std::vector<std::string> files;
  list_files(folder, INT32_MAX, files, on_failure);
  std::sort(files.begin(), files.end());
  return files;
}

bool has_spool_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1).find(".tlspool") != std::string_view::npos;
}

bool is_spool_folder(const std::string& path) {
  std::vector<std::string> files;
  list_files(path, 2, files, [](const Error&) {});
  return std::any_of(files.begin(), files.end(), has_spool_name);
}

}  // namespace tickline::formats
