// This file alone is built with -finstrument-functions.

void instrumented_function(void) {
  __asm__ volatile("" ::: "memory");
}

__attribute__((no_instrument_function)) void plain_function(void) {
  __asm__ volatile("" ::: "memory");
}
