#pragma once

#include <string_view>

namespace tickline::fuzz {

// Imports a file with these bytes into a CheckingSink. Returns and throws as parse() does.
bool import_bytes(std::string_view bytes);

}  // namespace tickline::fuzz
