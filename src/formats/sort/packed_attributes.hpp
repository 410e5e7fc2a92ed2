#pragma once

// Attributes as bytes, for the payload of a record that waits to be sorted.

#include <string>
#include <string_view>
#include <vector>

#include "model/events.hpp"

namespace tickline::formats {

// These append. A key is shorter than 64 KiB.
void pack_attribute(std::string& packed, std::string_view key, std::int64_t value);
void pack_attribute(std::string& packed, std::string_view key, double value);
void pack_attribute(std::string& packed, std::string_view key, bool value);
void pack_attribute(std::string& packed, std::string_view key, std::string_view value);

// Replaces the contents of `attributes` with views into the bytes.
void unpack_attributes(std::string_view packed, std::vector<Attribute>& attributes);

// The attributes of both. Where both have a key, the later value stands.
std::string merge_packed_attributes(std::string_view earlier, std::string_view later);

}  // namespace tickline::formats
