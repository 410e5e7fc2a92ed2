#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/reader_pool.hpp"

namespace tickline::cli {

// Makes captures, spools and traces ready to be served as one.
std::unique_ptr<server::ReaderPool> open_readers(const std::vector<std::string>& paths);
// Null if there is no path.
std::unique_ptr<server::ReaderPool> open_readers(const std::optional<std::string>& path);

}  // namespace tickline::cli
