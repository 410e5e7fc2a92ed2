#pragma once

#include <cstdint>
#include <string>

namespace tickline::bench {

// Transactions of 12 steps through three services. The slow ones have the attribute cache=miss.
void write_shop_capture(const std::string& path, std::int64_t transactions);

}  // namespace tickline::bench
