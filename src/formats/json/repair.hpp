#pragma once

#include <string>
#include <string_view>

namespace tickline::formats {

// Mends the strings of JSON from a careless writer. Bytes that are not UTF-8 and halves of
// surrogate pairs become U+FFFD; raw control characters and stray backslashes are escaped. Valid
// JSON comes back unchanged.
std::string repair_json_strings(std::string_view json);

}  // namespace tickline::formats
