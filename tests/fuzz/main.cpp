// fuzz_NAME --write-seeds FOLDER   checks that each seed parses without damage, and writes it
// fuzz_NAME [FLAG...] FOLDER...    is libFuzzer; without that, it parses each file once

#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <span>

#include "fuzz/target.hpp"

namespace fuzz = tickline::fuzz;

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  if (*count != 3 || std::string_view((*arguments)[1]) != "--write-seeds") return 0;
  int number = 0;
  for (const std::string& seed : fuzz::seeds()) {
    const std::string path = (*arguments)[2] + ("/seed-" + std::to_string(++number));
    fuzz::require(std::ofstream(path).write(seed.data(), std::ssize(seed)).flush().good(),
                  "a seed cannot be written");
    fuzz::require(fuzz::parse(seed), (path + " counts as damaged").c_str());
  }
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size_bytes) {
  fuzz::try_input({bytes, size_bytes});
  return 0;
}

#ifndef TICKLINE_HAS_LIBFUZZER
int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): that is a fault.
  LLVMFuzzerInitialize(&count, &arguments);
  for (const char* argument : std::span(arguments + 1, count - 1)) {
    if (*argument == '-') continue;
    for (const auto& entry : std::filesystem::directory_iterator(argument)) {
      std::cerr << entry.path() << '\n';
      std::ifstream file(entry.path());
      fuzz::try_input(std::string(std::istreambuf_iterator<char>(file), {}));
    }
  }
}
#endif
