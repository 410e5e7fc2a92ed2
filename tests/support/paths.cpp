#include "support/paths.hpp"

namespace tickline::test {

std::string source_path(const std::string& relative) {
  return TICKLINE_SOURCE_DIR "/" + relative;
}

std::string binary_path(const std::string& relative) {
  return TICKLINE_BINARY_DIR "/" + relative;
}

}  // namespace tickline::test
