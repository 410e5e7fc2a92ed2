#pragma once

#include "record/decode/process_context.hpp"

namespace tickline::record {

// The attributes at the end of a record's payload, after `fixed_bytes` or more of other fields.
// Nothing if they make no sense.
std::optional<std::span<const std::uint64_t>> attribute_words(
    std::span<const std::uint64_t> payload, std::size_t fixed_bytes, std::size_t word_count);

// Reads words that attribute_words() has passed. The results refer to them. A repeated key keeps
// its last value.
void read_attributes(ProcessContext& context, std::span<const std::uint64_t> words,
                     std::vector<Attribute>& attributes);

void append_true(std::vector<std::uint64_t>& words, std::string_view key);

}  // namespace tickline::record
