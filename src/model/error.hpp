#pragma once

#include <stdexcept>
#include <string_view>

namespace tickline {

// A failure that the user can act on. Its text is one line that names the thing and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The question was at fault, rather than the capture or the machine.
class RequestError : public Error {
 public:
  using Error::Error;
};

// Throws an Error that reads "<what>: <the text of errno>".
[[noreturn]] void throw_system_error(std::string_view what);

}  // namespace tickline
