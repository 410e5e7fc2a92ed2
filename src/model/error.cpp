#include "model/error.hpp"

#include <cerrno>
#include <string>
#include <system_error>

namespace tickline {

void throw_system_error(std::string_view what) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(std::string(what) + ": " + cause);
}

}  // namespace tickline
