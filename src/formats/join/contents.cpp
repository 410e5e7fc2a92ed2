#include "formats/join/contents.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <new>

#include "model/error.hpp"

namespace tickline::formats {

IdentifyingSource::IdentifyingSource(Input& input) : input_(input), hash_(XXH3_createState()) {
  if (hash_ == nullptr) throw std::bad_alloc();
  XXH3_64bits_reset(hash_);
}

IdentifyingSource::~IdentifyingSource() {
  XXH3_freeState(hash_);
}

std::size_t IdentifyingSource::read(std::span<char> into) {
  const std::string_view bytes = input_.peek().substr(0, into.size());
  std::copy(bytes.begin(), bytes.end(), into.begin());
  take(bytes);
  return bytes.size();
}

std::string IdentifyingSource::identity() {
  while (!input_.peek().empty()) take(input_.peek());
  return fmt::format("trace:{}:{:016x}", input_.offset(), XXH3_64bits_digest(hash_));
}

void IdentifyingSource::take(std::string_view bytes) {
  if (bytes.empty()) return;
  XXH3_64bits_update(hash_, bytes.data(), bytes.size());
  input_.consume(bytes.size());
}

class KeptContents::Source : public ByteSource {
 public:
  explicit Source(const KeptContents& kept) : kept_(kept) {}

  std::size_t read(std::span<char> into) override {
    into = into.first(std::min<std::uint64_t>(into.size(), kept_.size_bytes_ - offset_));
    kept_.file_.read(offset_, std::as_writable_bytes(into));
    offset_ += into.size();
    return into.size();
  }
  std::string damage() const override { return offset_ == kept_.size_bytes_ ? kept_.damage_ : ""; }

 private:
  const KeptContents& kept_;
  std::uint64_t offset_ = 0;
};

KeptContents::KeptContents(Input& input) : name_(input.name()) {
  for (std::string_view bytes = input.peek(); !bytes.empty(); bytes = input.peek()) {
    file_.write(size_bytes_, std::as_bytes(std::span(bytes)));
    size_bytes_ += bytes.size();
    input.consume(bytes.size());
  }
  damage_ = input.damage();
  packed_bytes_ = input.packed_bytes();
}

std::unique_ptr<Input> KeptContents::open() const {
  return std::make_unique<Input>(name_, std::make_unique<Source>(*this),
                                 [this] { return packed_bytes_; });
}

void unpack_capture(Input& input, const PendingFile& file, const ProgressCallback& progress) {
  for (std::string_view bytes = input.peek(); !bytes.empty(); bytes = input.peek()) {
    file.write(bytes);
    input.consume(bytes.size());
    progress("unpacking", input.share_read());
  }
  if (!input.damage().empty()) input.refuse("the capture is damaged");
}

std::size_t read_some(Input& input, std::span<char> into) {
  const std::size_t count = input.peek().copy(into.data(), into.size());
  input.consume(count);
  return count;
}

}  // namespace tickline::formats
