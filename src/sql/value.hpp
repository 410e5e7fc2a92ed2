#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

namespace tickline::sql {

using Null = std::monostate;
using Blob = std::span<const std::uint8_t>;

// A cell. Its text or bytes are valid until the next cell is asked for.
using Value = std::variant<Null, std::int64_t, double, std::string_view, Blob>;

}  // namespace tickline::sql
