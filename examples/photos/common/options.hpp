#pragma once

#include <map>
#include <string>

namespace photos {

// A command line of `--name value` pairs. A mistake throws std::runtime_error.
class Options {
 public:
  // The names and their defaults. An empty default means that it must be given.
  Options(int argc, char** argv, std::map<std::string, std::string> defaults);

  const std::string& text(const std::string& name) const { return values_.at(name); }
  double number(const std::string& name) const;  // Not negative.

 private:
  std::map<std::string, std::string> values_;
};

// Turns an exception into a line and exit status 2.
int run_main(int argc, char** argv, void (*body)(int argc, char** argv));

}  // namespace photos
