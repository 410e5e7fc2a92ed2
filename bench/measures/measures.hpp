#pragma once

#include <array>
#include <string_view>

#include "bench/harness/profiler.hpp"
#include "bench/harness/rows.hpp"

namespace tickline::bench {

inline constexpr double kMegabyte = 1e6;
inline constexpr double kMillisecond = 1e6;

using MeasureFunction = Rows(const Bench& bench, const Profiler& profiler);

MeasureFunction measure_paced, measure_unrecorded;               // zone_cost.cpp
MeasureFunction measure_lossless, measure_game, measure_memory;  // recorder.cpp
MeasureFunction measure_soak;                                    // soak.cpp
MeasureFunction measure_step_cost;                               // step_cost.cpp
MeasureFunction measure_functions, measure_wrappers;             // automatic.cpp
MeasureFunction measure_startup;                                 // startup.cpp
MeasureFunction measure_sql;                                     // sql.cpp
MeasureFunction measure_stats;                                   // stats.cpp
MeasureFunction measure_import;                                  // import.cpp
MeasureFunction measure_span_import;                             // span_import.cpp
MeasureFunction measure_transactions;                            // transactions.cpp
MeasureFunction measure_go;                                      // go.cpp
MeasureFunction measure_search;                                  // search.cpp
MeasureFunction measure_timeline;                                // timeline.cpp
MeasureFunction measure_why;                                     // why.cpp
MeasureFunction measure_cycle_cost, measure_cycles;              // cycles.cpp
MeasureFunction measure_deadline_cost, measure_deadlines;        // deadlines.cpp
MeasureFunction measure_tracking_overhead;                       // tracking_overhead.cpp
MeasureFunction measure_ring, measure_attachable;                // ring.cpp
MeasureFunction measure_scaling;                                 // scaling.cpp

struct Measure {
  std::string_view name;
  MeasureFunction* run;
  bool applies_to_tracy;
};

// Tracy's usual build cannot run without a recorder: it would queue every zone for one.
inline constexpr std::array kMeasures{
    Measure{"paced", measure_paced, true},
    Measure{"unrecorded", measure_unrecorded, false},
    Measure{"step-cost", measure_step_cost, false},
    Measure{"functions", measure_functions, false},
    Measure{"wrappers", measure_wrappers, false},
    Measure{"lossless", measure_lossless, true},
    Measure{"startup", measure_startup, true},
    Measure{"game", measure_game, true},
    Measure{"memory", measure_memory, true},
    Measure{"soak", measure_soak, false},
    Measure{"ring", measure_ring, false},
    Measure{"attachable", measure_attachable, false},
    Measure{"stats", measure_stats, false},
    Measure{"import", measure_import, false},
    Measure{"span-import", measure_span_import, false},
    Measure{"transactions", measure_transactions, false},
    Measure{"sql", measure_sql, false},
    Measure{"search", measure_search, false},
    Measure{"timeline", measure_timeline, false},
    Measure{"why", measure_why, false},
    Measure{"cycle-cost", measure_cycle_cost, false},
    Measure{"cycles", measure_cycles, false},
    Measure{"deadline-cost", measure_deadline_cost, false},
    Measure{"deadlines", measure_deadlines, false},
    Measure{"tracking-overhead", measure_tracking_overhead, false},
    Measure{"scaling", measure_scaling, false},
    Measure{"go", measure_go, false},
};

}  // namespace tickline::bench
