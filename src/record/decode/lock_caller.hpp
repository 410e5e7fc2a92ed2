#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tickline::record {

class Module;

// "mutex in World::save()", for a lock that --auto knows only by the call that waited for it. The
// standard library's functions are passed over. The module may be null.
std::string name_lock_by_caller(std::string_view noun_and_calls, std::uint64_t call,
                                Module* module);

}  // namespace tickline::record
