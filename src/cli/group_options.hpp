#pragma once

#include "cli/command.hpp"
#include "record/control/control_socket.hpp"

namespace tickline::cli {

inline constexpr Option kEnableOption{Option::Kind::kValues, "enable", "GROUP",
                                      "Switch a group on, or `all`"};
inline constexpr Option kDisableOption{Option::Kind::kValues, "disable", "GROUP",
                                       "Switch a group off, or `all`"};
inline constexpr Option kResetOption{Option::Kind::kValues, "reset", "GROUP",
                                     "Give a group its default again, or `all`"};

// What those options ask, with `all` first, so that a named group is an exception to it.
std::vector<record::GroupRule> group_rules(const Arguments& arguments);

}  // namespace tickline::cli
