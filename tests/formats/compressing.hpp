#pragma once

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <string>
#include <string_view>

namespace tickline::test {

inline std::string gzip(std::string_view bytes, int level = 1) {
  z_stream stream{};
  deflateInit2(&stream, level, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

inline std::string zlib(std::string_view bytes, int level = Z_DEFAULT_COMPRESSION) {
  uLongf size_bytes = compressBound(bytes.size());
  std::string packed(size_bytes, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size_bytes,
            reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), level);
  packed.resize(size_bytes);
  return packed;
}

inline std::string zstd(std::string_view bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

}  // namespace tickline::test
