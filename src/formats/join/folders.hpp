#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/error.hpp"

namespace tickline::formats {

// The regular files in a folder and below it, sorted. It leaves out what is hidden, links to
// folders, and the files that SQLite keeps beside a capture. A folder that cannot be listed is
// handed to `on_failure`.
std::vector<std::string> files_below(const std::string& folder,
                                     const std::function<void(const Error&)>& on_failure);

bool has_spool_name(std::string_view path);

// Whether this is a folder with a spool file in it, or in a folder of its own.
bool is_spool_folder(const std::string& path);

}  // namespace tickline::formats
