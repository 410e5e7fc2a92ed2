#pragma once

#include <memory>
#include <optional>
#include <string>

#include "server/reader_pool.hpp"

namespace tickline::cli {

// Makes a capture or a trace ready to be served. Null if there is no path.
std::unique_ptr<server::ReaderPool> open_readers(const std::optional<std::string>& path);

}  // namespace tickline::cli
