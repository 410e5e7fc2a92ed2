void HOT_FUNCTION(void) {
  for (volatile int step = 0; step < 1000000; step = step + 1) continue;
}
