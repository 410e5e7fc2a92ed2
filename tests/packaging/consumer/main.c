// A user's program. It is also built as C++.

#ifdef __cplusplus
#include <tickline/tickline.hpp>
#else
#include <tickline/tickline.h>
#endif

int main(void) {
  TL_ZONE("outer");
  for (int step = 0; step < 3; ++step) {
    TL_ZONE("inner");
  }
  return 0;
}
