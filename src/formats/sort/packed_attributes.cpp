#include "formats/sort/packed_attributes.hpp"

#include <algorithm>
#include <cstdint>

#include "formats/sort/packing.hpp"

namespace tickline::formats {
namespace {

enum class Type : std::uint8_t { kInteger, kReal, kBoolean, kText };

template <typename Value>
void pack(std::string& packed, std::string_view key, Type type, Value value,
          std::string_view text = {}) {
  Packer out(packed, sizeof(std::uint16_t) + key.size() + sizeof type + sizeof value + text.size());
  out.put_text<std::uint16_t>(key);
  out.put(type);
  out.put(value);
  out.put_bytes(text);
}

// It fills the attribute in place, because copying a variant that was just written stalls the
// processor.
inline void unpack(Unpacker& in, Attribute& attribute) {
  attribute.key = in.take_text<std::uint16_t>();
  const auto type = in.take<Type>();
  if (type == Type::kInteger) attribute.value = in.take<std::int64_t>();
  if (type == Type::kReal) attribute.value = in.take<double>();
  if (type == Type::kBoolean) attribute.value = in.take<bool>();
  if (type == Type::kText) attribute.value = in.take_text<std::uint32_t>();
}

std::string_view take_key(Unpacker& in) {
  Attribute attribute;
  unpack(in, attribute);
  return attribute.key;
}

}  // namespace

void pack_attribute(std::string& packed, std::string_view key, std::int64_t value) {
  pack(packed, key, Type::kInteger, value);
}

void pack_attribute(std::string& packed, std::string_view key, double value) {
  pack(packed, key, Type::kReal, value);
}

void pack_attribute(std::string& packed, std::string_view key, bool value) {
  pack(packed, key, Type::kBoolean, value);
}

void pack_attribute(std::string& packed, std::string_view key, std::string_view value) {
  pack(packed, key, Type::kText, static_cast<std::uint32_t>(value.size()), value);
}

void unpack_attributes(std::string_view packed, std::vector<Attribute>& attributes) {
  attributes.clear();
  for (Unpacker in(packed); !in.rest().empty();) unpack(in, attributes.emplace_back());
}

std::string merge_packed_attributes(std::string_view earlier, std::string_view later) {
  std::vector<std::string_view> later_keys;
  for (Unpacker in(later); !in.rest().empty();) later_keys.push_back(take_key(in));
  std::sort(later_keys.begin(), later_keys.end());

  std::string merged;
  merged.reserve(earlier.size() + later.size());
  for (Unpacker in(earlier); !in.rest().empty();) {
    const std::string_view from = in.rest();
    if (!std::binary_search(later_keys.begin(), later_keys.end(), take_key(in))) {
      merged += from.substr(0, from.size() - in.rest().size());
    }
  }
  merged += later;
  return merged;
}

}  // namespace tickline::formats
