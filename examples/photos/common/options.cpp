#include "options.hpp"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace photos {

Options::Options(int argc, char** argv, std::map<std::string, std::string> defaults)
    : values_(std::move(defaults)) {
  std::string usage = "; the options are";
  for (const auto& [name, value] : values_) usage += " " + name;
  for (int index = 1; index < argc; index += 2) {
    if (index + 1 == argc || !values_.contains(argv[index])) {
      throw std::runtime_error("cannot use " + (argv[index] + usage));
    }
    values_[argv[index]] = argv[index + 1];
  }
  for (const auto& [name, value] : values_) {
    if (value.empty()) throw std::runtime_error(name + " is missing" += usage);
  }
}

double Options::number(const std::string& name) const {
  char* end = nullptr;
  const double value = std::strtod(text(name).c_str(), &end);
  if (*end != '\0' || !(value >= 0 && value <= 1e9)) {
    throw std::runtime_error(name + " needs a number, not " + text(name));
  }
  return value;
}

int run_main(int argc, char** argv, void (*body)(int argc, char** argv)) {
  try {
    body(argc, argv);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 2;
  }
}

}  // namespace photos
