#include "formats/sort/packed_attributes.hpp"

#include <algorithm>
#include <cstdint>

#include "formats/sort/packing.hpp"

namespace tickline::formats {
namespace {

enum class Type : std::uint8_t { kInteger, kReal, kBoolean, kText };

template <typename Value>
void pack_fixed(std::string& packed, std::string_view key, Type type, Value value) {
  Packer out(packed, sizeof(std::uint32_t) + key.size() + sizeof type + sizeof value);
  out.put_text<std::uint32_t>(key);
  out.put(type);
  out.put(value);
}

Attribute unpack_one(Unpacker& in) {
  const std::string_view key = in.take_text<std::uint32_t>();
  const auto type = in.take<Type>();
  if (type == Type::kInteger) return {key, in.take<std::int64_t>()};
  if (type == Type::kReal) return {key, in.take<double>()};
  if (type == Type::kBoolean) return {key, in.take<bool>()};
  return {key, in.take_text<std::uint32_t>()};
}

}  // namespace

void pack_attribute(std::string& packed, const Attribute& attribute) {
  if (const auto* text = std::get_if<std::string_view>(&attribute.value)) {
    pack_fixed(packed, attribute.key, Type::kText, static_cast<std::uint32_t>(text->size()));
    packed += *text;
  } else if (const auto* integer = std::get_if<std::int64_t>(&attribute.value)) {
    pack_fixed(packed, attribute.key, Type::kInteger, *integer);
  } else if (const auto* real = std::get_if<double>(&attribute.value)) {
    pack_fixed(packed, attribute.key, Type::kReal, *real);
  } else {
    pack_fixed(packed, attribute.key, Type::kBoolean, std::get<bool>(attribute.value));
  }
}

void unpack_attributes(std::string_view packed, std::vector<Attribute>& attributes) {
  attributes.clear();
  for (Unpacker in(packed); !in.rest().empty();) attributes.push_back(unpack_one(in));
}

std::string merge_packed_attributes(std::string_view earlier, std::string_view later) {
  std::vector<std::string_view> later_keys;
  for (Unpacker in(later); !in.rest().empty();) later_keys.push_back(unpack_one(in).key);
  std::sort(later_keys.begin(), later_keys.end());

  std::string merged;
  merged.reserve(earlier.size() + later.size());
  for (Unpacker in(earlier); !in.rest().empty();) {
    const std::string_view from = in.rest();
    if (!std::binary_search(later_keys.begin(), later_keys.end(), unpack_one(in).key)) {
      merged += from.substr(0, from.size() - in.rest().size());
    }
  }
  merged += later;
  return merged;
}

}  // namespace tickline::formats
