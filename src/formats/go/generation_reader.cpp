#include "formats/go/generation_reader.hpp"

#include <fmt/core.h>

#include <charconv>

#include "formats/go/importer.hpp"
#include "formats/go/limits.hpp"
#include "model/ids.hpp"

namespace tickline::formats::go {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kHeaderBytes = 16;
constexpr std::size_t kMaxPayloadBytes = 65536;
constexpr std::size_t kMaxRecordBytes = 2 + 4 * Cursor::kMaxNumberBytes + kMaxPayloadBytes;

Version read_header(Input& input) {
  const std::string_view header = input.peek(kHeaderBytes).substr(0, kHeaderBytes);
  if (header.size() < kHeaderBytes) input.refuse("the Go trace is cut off within its header");
  unsigned minor = 0;
  const auto [rest, error] = std::from_chars(header.begin() + kMagic.size(), header.end(), minor);
  if (error != std::errc() || !" trace\0\0\0\0"sv.starts_with({rest, header.end()})) {
    input.refuse("not a supported trace: it starts like a Go trace, but its header is not one");
  }
  for (const Version version : {Version::k22, Version::k23, Version::k25, Version::k26}) {
    if (minor != raw(version)) continue;
    input.consume(kHeaderBytes);
    return version;
  }
  input.refuse(
      fmt::format("the trace has the format of Go 1.{}, which is {}; Tickline reads the "
                  "traces of Go 1.22 to 1.26",
                  minor,
                  minor < raw(Version::k22)   ? "too old"
                  : minor > raw(Version::k26) ? "too new"
                                              : "unknown"));
}

}  // namespace

GenerationReader::GenerationReader(Input& input) : input_(input), version_(read_header(input)) {}

std::optional<Generation> GenerationReader::next() {
  if (!damage_.empty()) return std::nullopt;
  Generation generation{version_, input_.offset()};
  held_bytes_ = 0;
  try {
    while (read_record(generation)) {
    }
  } catch (const BadTrace& error) {
    damage_ = was_cut_off_
                  ? fmt::format("it ends at byte {}", input_.offset() + input_.peek().size())
                  : fmt::format("{} at byte {}", error.what(), input_.offset());
    // Without an end marker, a generation may be whole. Replaying it will tell.
    if (needs_more_) return std::nullopt;
  }
  if (held_bytes_ == 0) return std::nullopt;
  return generation;
}

// Returns false where the generation ends.
bool GenerationReader::read_record(Generation& generation) {
  const bool has_end_marker = version_ >= Version::k26;
  needs_more_ = is_inside_ && has_end_marker;
  const std::string_view bytes = input_.peek(kMaxRecordBytes);
  if (bytes.empty() && !needs_more_) return false;

  Cursor in(bytes);
  const auto number = [&] {
    was_cut_off_ = in.remaining() < Cursor::kMaxNumberBytes;
    const std::uint64_t value = in.number();
    was_cut_off_ = false;
    return value;
  };
  const auto take = [&](std::uint64_t count) {
    was_cut_off_ = count > in.remaining();
    return in.bytes(count);
  };

  const auto type = static_cast<Type>(take(1)[0]);
  if (type == Type::kEndOfGeneration && needs_more_) {
    input_.consume(1);
    is_inside_ = false;
    return false;
  }
  const bool is_experimental = type == Type::kExperimentalBatch && version_ >= Version::k23;
  require(type == Type::kBatch || is_experimental, "a batch does not start");
  if (is_experimental) take(1);

  const std::uint64_t of_generation = number();
  if (is_inside_ && !has_end_marker && of_generation != number_) {
    require(of_generation == number_ + 1, "a generation is out of order");
    is_inside_ = false;
    return false;
  }
  needs_more_ = true;
  require(of_generation != 0 && (number_ == 0 || of_generation == number_ + (is_inside_ ? 0 : 1)),
          "a generation is out of order");
  number_ = of_generation;
  is_inside_ = true;

  Batch batch{.thread = number(), .base_ticks = number()};
  const std::uint64_t size = number();
  require(size <= kMaxPayloadBytes, "a batch is larger than 64 KiB");
  batch.offset = input_.offset() + bytes.size() - in.remaining();
  batch.payload = take(size);
  held_bytes_ += sizeof batch + size;
  require(held_bytes_ <= kMaxGenerationBytes, "a generation is larger than 1 GiB");
  if (size > 0 && !is_experimental) generation.batches.push_back(std::move(batch));
  input_.consume(bytes.size() - in.remaining());
  return true;
}

}  // namespace tickline::formats::go
