#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace tickline::formats::chrome {

// A string's contents, or a number or another word as it is written. It is empty and not present if
// the key is missing, null or holds a structure. (A std::optional would not travel in registers.)
using Field = std::string_view;

inline bool is_present(Field field) {
  return field.data() != nullptr;
}

// The keys of an event that Tickline reads.
struct Fields {
  Field ph, ts, dur, name, cat, pid, tid;
  Field id, local_id, scope, bind_id;
  std::string_view args;  // Flattened; see packed_attributes.hpp.

  bool flow_in = false;
  bool flow_out = false;
  bool binds_enclosing = false;  // "bp": "e"
  bool is_global = false;        // "s": "g"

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
