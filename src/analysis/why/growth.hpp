#pragma once

#include <span>

#include "analysis/why/profile.hpp"

namespace tickline::analysis {

// A cause, with the uses whose growth it stands for. No use belongs to two.
struct Suspect {
  Cause cause;
  std::vector<Use> uses;  // Ascending.
};

// What took longer in the late frame, the largest first. It leaves the causes' details unset.
std::vector<Suspect> find_growth(const Evidence& evidence, const Comparison& comparison);
// The part of that which is zones, in no order.
std::vector<Suspect> find_grown_zones(const Evidence& evidence, const Comparison& comparison);

// Sorts them, and drops those that are slight beside the largest.
void keep_largest(std::vector<Suspect>& suspects, std::size_t limit);

// Time that was saved elsewhere, as by a shorter wait for the display, lessens all causes alike.
// Returns what is left of the excess.
Nanos share_out(Nanos excess_ns, std::span<Suspect> suspects);

ZoneChange change_of(Amount count, Amount time_ns);

}  // namespace tickline::analysis
