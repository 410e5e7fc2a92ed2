#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tickline::bench {

// What follows the workload's name on the command line.
struct WorkloadArguments {
  std::int64_t count = 0;
  std::vector<std::string> programs;
};

// Hands a result to the harness, as a line on stdout.
void report(const char* key, double value);

// Their count is of rounds.
void run_floor(const WorkloadArguments& arguments);
void run_paced(const WorkloadArguments& arguments);
void run_paced_tail(const WorkloadArguments& arguments);
void run_paced_costs(const WorkloadArguments& arguments);
void run_paced_cycles(const WorkloadArguments& arguments);
void run_paced_steps(const WorkloadArguments& arguments);
void run_unrecorded(const WorkloadArguments& arguments);
void run_launches(const WorkloadArguments& arguments);

// Their count is of zones.
void run_empty_zones(const WorkloadArguments& arguments);
void run_short_life(const WorkloadArguments& arguments);
void run_game(const WorkloadArguments& arguments);

// Its count is of planted hitches.
void run_hitches(const WorkloadArguments& arguments);

}  // namespace tickline::bench
