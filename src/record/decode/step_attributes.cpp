#include "record/decode/step_attributes.hpp"

#include <bit>

#include "wire/step_records.h"

namespace tickline::record {
namespace {

using Words = std::span<const std::uint64_t>;

constexpr std::size_t kMaxAttributes = 256;

std::string_view text_at(Words words, std::size_t bytes) {
  return {reinterpret_cast<const char*>(words.data()), bytes};
}

std::optional<Attribute> attribute_of(const TlAttributeHeader& header, Words texts) {
  const std::string_view key = text_at(texts, header.key_bytes);
  switch (header.type) {
    case TL_IMPL_VALUE_INTEGER:
      return Attribute{key, std::bit_cast<std::int64_t>(header.value_bits)};
    case TL_IMPL_VALUE_REAL:
      return Attribute{key, std::bit_cast<double>(header.value_bits)};
    case TL_IMPL_VALUE_BOOL:
      return Attribute{key, header.value_bits != 0};
    case TL_IMPL_VALUE_TEXT:
      return Attribute{key,
                       text_at(texts.subspan(tl_wire_words(header.key_bytes)), header.text_bytes)};
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<Words> attribute_words(Words payload, std::size_t fixed_bytes,
                                     std::size_t word_count) {
  if (tl_wire_words(fixed_bytes) + word_count > payload.size()) return std::nullopt;
  const Words all = payload.last(word_count);
  for (Words rest = all; !rest.empty();) {
    const auto header = read_record<TlAttributeHeader>(rest);
    if (!header || tl_wire_attribute_words(&*header) > rest.size()) return std::nullopt;
    rest = rest.subspan(tl_wire_attribute_words(&*header));
  }
  return all;
}

void read_attributes(ProcessContext& context, Words words, std::vector<Attribute>& attributes) {
  attributes.clear();
  while (const auto header = read_record<TlAttributeHeader>(words)) {
    const std::optional<Attribute> attribute =
        attribute_of(*header, words.subspan(tl_wire_words(sizeof *header)));
    words = words.subspan(tl_wire_attribute_words(&*header));
    if (header->was_cut != 0) context.problems.add(Problem::kCutText);
    if (!attribute) {
      context.skip(Problem::kUnknownRecord);
      continue;
    }
    const auto earlier = std::find_if(attributes.begin(), attributes.end(),
                                      [&](const Attribute& a) { return a.key == attribute->key; });
    if (earlier != attributes.end()) {
      *earlier = *attribute;
    } else if (attributes.size() < kMaxAttributes) {
      attributes.push_back(*attribute);
    } else {
      context.skip(Problem::kTooManyAttributes);
    }
  }
}

void append_true(std::vector<std::uint64_t>& words, std::string_view key) {
  const TlAttributeHeader header{TL_IMPL_VALUE_BOOL, 0, static_cast<std::uint16_t>(key.size()), 0,
                                 1};
  const std::size_t at = words.size();
  words.resize(at + tl_wire_attribute_words(&header));
  std::memcpy(&words[at], &header, sizeof header);
  std::memcpy(&words[at + tl_wire_words(sizeof header)], key.data(), key.size());
}

}  // namespace tickline::record
