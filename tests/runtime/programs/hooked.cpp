// Prints what a platform's own profiler would be told.

#include <cstdio>
#include <string_view>

#define TICKLINE_HOOK_BEGIN(name) std::printf("<%s ", name)
#define TICKLINE_HOOK_END() std::printf("> ")
#include <tickline/tickline.hpp>

TL_GROUP_VERBOSE(Audit, "Audit");

int main() {
  TL_ZONE("outer");
  { TL_ZONE(std::string_view("view of more").substr(0, 4)); }
  { TL_ZONEF("item %d", 1); }
  { TL_ZONE_IN(Audit, "audit"); }
  TL_ENTER("entered");
  TL_LEAVE();
}
