#pragma once

// The envelope of every blob in a capture:
//
//   column count, then for each column: size, stored size, bytes; last, a CRC-32 of all that.
//
// A column whose two sizes differ is a zstd frame. Columns compress better apart than together.

#include <span>
#include <vector>

#include "store/codec/varint.hpp"

namespace tickline::store {

// Of a blob, packed or unpacked. It bounds what a hostile file can make a reader allocate.
inline constexpr std::size_t kMaxBlobBytes = 128U << 20;

// Bit i of `noisy_columns` says that column i holds measurements, which do not repeat in runs.
Bytes pack_columns(std::span<const ByteWriter> columns, std::uint32_t noisy_columns = 0);

// Throws Damage unless the blob's checksum holds.
void verify_blob(ByteSpan blob);

class UnpackedColumns {
 public:
  // Throws Damage.
  explicit UnpackedColumns(ByteSpan blob);

  // A column that the blob does not have is empty.
  ByteReader operator[](std::size_t column) const;

 private:
  std::unique_ptr<std::uint8_t[]> bytes_;
  std::vector<ByteSpan> columns_;
};

}  // namespace tickline::store
