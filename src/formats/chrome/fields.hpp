#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

namespace tickline::formats::chrome {

// A string's contents, or a number or another word as it is written. Nothing if the key is missing,
// null or holds a structure.
using Field = std::optional<std::string_view>;

// The keys of an event that Tickline reads.
struct Fields {
  Field ph, ts, dur, name, cat, pid, tid;
  Field id, local_id, scope, bind_id, flow_in, flow_out, bp, s;
  std::string_view args;  // Flattened; see packed_attributes.hpp.

  bool is_empty = true;
  bool has_structured_thread = false;
  bool has_long_text = false;
  bool has_huge_args = false;
};

// The only part of the importer that knows simdjson.
class FieldReader {
 public:
  // This many bytes after the JSON must be readable.
  static constexpr std::size_t kPaddingBytes = 64;

  FieldReader();
  ~FieldReader();

  // Returns nothing if the object is not valid. The fields last until the next call, and no longer
  // than the JSON.
  const Fields* read(std::string_view json);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace tickline::formats::chrome
