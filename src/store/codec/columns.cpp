#include "store/codec/columns.hpp"

#include <zlib.h>
#include <zstd.h>

#include <new>
#include <string>

namespace tickline::store {
namespace {

constexpr std::size_t kMaxColumns = 64;
constexpr std::size_t kChecksumBytes = 4;
// zstd takes microseconds for its tables, which a capture of 100,000 short tracks feels.
constexpr std::size_t kSmallestWorthCompressing = 256;

template <typename Context, Context* (*create)(), std::size_t (*destroy)(Context*)>
Context* thread_context() {
  thread_local const std::unique_ptr<Context, decltype(destroy)> context(create(), destroy);
  if (!context) throw std::bad_alloc();
  return context.get();
}

// Returns an empty span if the column is better left as it is.
ByteSpan compress(ByteSpan column, bool noisy, ByteWriter& space) {
  if (column.size() < kSmallestWorthCompressing) return {};
  ZSTD_CCtx* context = thread_context<ZSTD_CCtx, ZSTD_createCCtx, ZSTD_freeCCtx>();
  ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, 1);
  // In noise, matches cost more bytes and more time than Huffman-coded literals do. A long stride
  // finds none; zstd then codes literals only if told to, by a parameter that its stable header
  // knows only by number.
  constexpr ZSTD_cParameter kLiteralCompression = ZSTD_c_experimentalParam5;
  const bool literals_only =
      noisy && ZSTD_isError(ZSTD_CCtx_setParameter(context, kLiteralCompression, 1)) == 0;
  ZSTD_CCtx_setParameter(context, ZSTD_c_targetLength, literals_only ? 4096 : 0);
  const std::size_t room = ZSTD_compressBound(column.size());
  std::uint8_t* out = space.reserve(room);
  const std::size_t size = ZSTD_compress2(context, out, room, column.data(), column.size());
  if (ZSTD_isError(size) != 0) throw Error(std::string("zstd: ") + ZSTD_getErrorName(size));
  return {out, size < column.size() ? size : 0};
}

std::uint32_t checksum(ByteSpan bytes) {
  return crc32_z(0, bytes.data(), bytes.size());
}

}  // namespace

Bytes pack_columns(std::span<const ByteWriter> columns, std::uint32_t noisy_columns) {
  thread_local ByteWriter space;
  ByteWriter out;
  std::size_t total_bytes = 0;
  out.put(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const ByteSpan column = columns[i].bytes();
    const ByteSpan compressed = compress(column, (noisy_columns >> i & 1) != 0, space);
    const ByteSpan stored = compressed.empty() ? column : compressed;
    out.put(column.size());
    out.put(stored.size());
    out.put_bytes(stored.data(), stored.size());
    total_bytes += column.size();
  }
  if (total_bytes > kMaxBlobBytes) throw Error("a block would be larger than a reader accepts");
  Bytes blob;
  blob.reserve(out.size() + kChecksumBytes);
  blob.assign(out.bytes().begin(), out.bytes().end());
  const std::uint32_t sum = checksum(blob);
  for (std::size_t i = 0; i < kChecksumBytes; ++i) blob.push_back(sum >> (8 * i) & 0xff);
  return blob;
}

void verify_blob(ByteSpan blob) {
  expect_intact(blob.size() > kChecksumBytes, "a block is empty");
  const std::size_t size = blob.size() - kChecksumBytes;
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < kChecksumBytes; ++i) sum |= std::uint32_t{blob[size + i]} << (8 * i);
  expect_intact(sum == checksum(blob.first(size)), "a block fails its checksum");
}

UnpackedColumns::UnpackedColumns(ByteSpan blob) {
  verify_blob(blob);
  ByteReader in(blob.first(blob.size() - kChecksumBytes));
  std::vector<std::pair<std::size_t, ByteSpan>> stored(in.get_below(kMaxColumns + 1));
  std::size_t total_bytes = 0;
  for (auto& [size, bytes] : stored) {
    size = in.get_below(kMaxBlobBytes - total_bytes + 1);
    bytes = in.get_bytes(in.get());
    total_bytes += size;
  }
  bytes_ = std::make_unique_for_overwrite<std::uint8_t[]>(total_bytes);
  std::uint8_t* out = bytes_.get();
  for (const auto& [size, bytes] : stored) {
    if (size == bytes.size()) {
      std::copy(bytes.begin(), bytes.end(), out);
    } else {
      ZSTD_DCtx* context = thread_context<ZSTD_DCtx, ZSTD_createDCtx, ZSTD_freeDCtx>();
      expect_intact(ZSTD_decompressDCtx(context, out, size, bytes.data(), bytes.size()) == size,
                    "a block cannot be decompressed");
    }
    columns_.emplace_back(out, size);
    out += size;
  }
}

ByteReader UnpackedColumns::operator[](std::size_t column) const {
  return column < columns_.size() ? ByteReader(columns_[column]) : ByteReader();
}

}  // namespace tickline::store
