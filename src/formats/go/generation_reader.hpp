#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/go/wire.hpp"
#include "formats/input/input.hpp"

namespace tickline::formats::go {

struct Batch {
  std::uint64_t thread = 0;
  std::uint64_t base_ticks = 0;
  std::uint64_t offset = 0;  // Of the payload, in the file.
  std::string payload;       // Never empty.
};

// About a second of the trace, with its own tables of strings and stacks.
struct Generation {
  Version version{};
  std::uint64_t offset = 0;
  std::vector<Batch> batches;  // As in the file.
};

// Cuts a file into generations.
class GenerationReader {
 public:
  // Refuses a version that it cannot read.
  explicit GenerationReader(Input& input);

  // None at the end, and from the first generation on that is not whole.
  std::optional<Generation> next();

  // Why the generations ended before the file should have, or "".
  const std::string& damage() const { return damage_; }
  bool was_cut_off() const { return was_cut_off_; }

 private:
  bool read_record(Generation& generation);

  Input& input_;
  Version version_;
  std::uint64_t number_ = 0;  // Of the latest generation that has begun.
  bool is_inside_ = false;    // It has not ended.
  bool needs_more_ = false;   // It is known to go on in the record that is being read.
  std::size_t held_bytes_ = 0;
  std::string damage_;
  bool was_cut_off_ = false;
};

}  // namespace tickline::formats::go
