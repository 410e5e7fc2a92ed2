#pragma once

// The only part of the workloads that knows which profiler it was built for.

#ifdef TRACY_ENABLE
#include <tracy/Tracy.hpp>
#define BENCH_ZONE(name) ZoneScopedN(name)
#define BENCH_ZONE_OFF(name) ZoneNamedN(zone, name, *static_cast<volatile bool*>(&is_verbose))
inline bool is_verbose = false;
#define BENCH_FRAME() FrameMark
#define BENCH_CYCLE() FrameMarkNamed("mixer")
#else
#include <tickline/tickline.hpp>
#define BENCH_ZONE(name) TL_ZONE(name)
#define BENCH_ZONE_OFF(name) TL_ZONE_IN(Verbose, name)
TL_GROUP_VERBOSE(Verbose, "Verbose");
#define BENCH_FRAME() TL_FRAME("pass")
#define BENCH_CYCLE() TL_CYCLE("mixer", 4'000'000)
#endif

namespace tickline::bench {

// Prepares the thread as the profiler's manual asks. Throws if no recorder is attached.
void expect_recorder();

}  // namespace tickline::bench
