#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <tickline/tickline.hpp>

struct Scenario {
  const char* name;
  void (*run)();
};

// Runs the one that the first argument names.
inline int run_scenario(int argc, char** argv, std::initializer_list<Scenario> scenarios) {
  for (const Scenario& scenario : scenarios) {
    if (argc < 2 || std::strcmp(scenario.name, argv[1]) != 0) continue;
    scenario.run();
    return 0;
  }
  std::fputs("no such scenario\n", stderr);
  return 100;
}

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  _exit(101);
}

inline void say(const char* line) {
  std::puts(line);
  std::fflush(stdout);
}

inline void empty_zones(long count) {
  for (long index = 0; index < count; ++index) {
    TL_ZONE("empty");
  }
}
