// Built twice, with two names at the same place.

__attribute__((noinline)) static int NAME(int value) {
  return value + 1;
}

int run(int value) {
  return NAME(value);
}
