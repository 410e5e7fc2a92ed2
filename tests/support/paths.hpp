#pragma once

#include <string>

namespace tickline::test {

// A file of the checkout, such as "tests/formats/data/clang.json.gz".
std::string source_path(const std::string& relative);
// A file of the build tree, such as "bin/tickline".
std::string binary_path(const std::string& relative);

}  // namespace tickline::test
