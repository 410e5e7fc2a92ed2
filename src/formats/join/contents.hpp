#pragma once

// Ways to go over the decompressed contents of an input.

#include <memory>
#include <string>

#include "formats/input/input.hpp"
#include "model/file.hpp"
#include "model/pending_file.hpp"
#include "model/progress.hpp"

struct XXH3_state_s;

namespace tickline::formats {

// Passes an input's bytes on, and sums them up as a source's identity.
class IdentifyingSource : public ByteSource {
 public:
  explicit IdentifyingSource(Input& input);
  IdentifyingSource(const IdentifyingSource&) = delete;
  ~IdentifyingSource() override;

  std::size_t read(std::span<char> into) override;
  std::string damage() const override { return input_.damage(); }
  // Reads what is left. Captures store the result: never change it.
  std::string identity();

 private:
  void take(std::string_view bytes);

  Input& input_;
  XXH3_state_s* hash_;
};

// The contents of an input that can be read only once, as a pipe, kept on disk.
class KeptContents {
 public:
  explicit KeptContents(Input& input);

  // It must not outlive this.
  std::unique_ptr<Input> open() const;

 private:
  class Source;

  std::string name_;
  ScratchFile file_;
  std::uint64_t size_bytes_ = 0;
  std::uint64_t packed_bytes_ = 0;
  std::string damage_;
};

// SQLite needs a plain file. The path must be new.
void unpack_capture(Input& input, const PendingFile& file, const ProgressCallback& progress);

// Returns how many bytes it gave: 0 at the end.
std::size_t read_some(Input& input, std::span<char> into);

}  // namespace tickline::formats
