#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "wire/format.h"

namespace tickline::record {

// Prints what printf would have printed in the program, from the arguments that the runtime copied.
// Both format and arguments are untrusted.
class DeferredFormat {
 public:
  // Larger widths, and precisions of numbers, print as this.
  static constexpr int kMaxField = 4096;

  explicit DeferredFormat(std::span<const std::uint64_t> arguments) : words_(arguments) {}

  // Prints a format, or its next part.
  void append(std::string_view format, std::string& out);

  bool ran_out_of_arguments() const { return ran_out_; }
  bool cut_a_string() const { return cut_a_string_; }
  // If so, the rest of the format was printed as it stands.
  bool met_unknown_conversion() const { return met_unknown_; }

 private:
  struct Field {
    std::string flags;
    int width = 0;
    int precision = -1;
  };

  std::uint64_t take_word();
  Field take_field(const TlConversion& conversion);
  void append_string(bool is_wide, int precision, std::string& out);
  void append_conversion(const TlConversion& conversion, std::string& out);

  std::span<const std::uint64_t> words_;
  std::uint32_t argument_count_ = 0;
  bool ran_out_ = false;
  bool cut_a_string_ = false;
  bool met_unknown_ = false;
};

}  // namespace tickline::record
