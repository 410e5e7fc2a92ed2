#include "formats/input/decompress.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

namespace tickline::formats {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr int kMaxZstdWindowLog = 27;
constexpr int kExpectZlibHeader = 0;
constexpr int kExpectGzipHeader = 16;

bool starts_with_zstd(std::string_view bytes) {
  const bool skippable_frame =
      bytes.size() >= 4 && (bytes[0] & 0xf0) == 0x50 && bytes.substr(1, 3) == "\x2a\x4d\x18";
  return skippable_frame || bytes.starts_with("\x28\xb5\x2f\xfd");
}

class GzipSource : public ByteSource {
 public:
  GzipSource(Window packed, int header) : packed_(std::move(packed)) {
    if (inflateInit2(&stream_, MAX_WBITS + header) != Z_OK) throw std::bad_alloc();
  }
  GzipSource(const GzipSource&) = delete;
  GzipSource& operator=(const GzipSource&) = delete;
  ~GzipSource() override { inflateEnd(&stream_); }

  std::size_t read(std::span<char> into) override {
    stream_.next_out = reinterpret_cast<Bytef*>(into.data());
    stream_.avail_out = static_cast<uInt>(into.size());
    while (stream_.avail_out == into.size() && damage_.empty()) {
      if (!in_member_ && !begin_member()) break;
      inflate_some();
    }
    return into.size() - stream_.avail_out;
  }

  std::string damage() const override { return damage_.empty() ? packed_.damage() : damage_; }

 private:
  bool begin_member() {
    // Tools that write whole blocks pad the file with zeros.
    while (packed_.peek().starts_with('\0')) packed_.consume(1);
    in_member_ = !packed_.peek().empty();
    inflateReset(&stream_);
    return in_member_;
  }

  void inflate_some() {
    const std::string_view bytes = packed_.peek();
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    packed_.consume(bytes.size() - stream_.avail_in);
    if (status == Z_STREAM_END) {
      in_member_ = false;
    } else if (status == Z_BUF_ERROR) {
      damage_ = "the gzip data is cut off";
    } else if (status != Z_OK) {
      damage_ = std::string("the gzip data is corrupt (") +
                (stream_.msg != nullptr ? stream_.msg : zError(status)) + ")";
    }
  }

  Window packed_;
  z_stream stream_{};
  bool in_member_ = false;
  std::string damage_;
};

class ZstdSource : public ByteSource {
 public:
  explicit ZstdSource(Window packed) : packed_(std::move(packed)) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, kMaxZstdWindowLog);
  }

  std::size_t read(std::span<char> into) override {
    ZSTD_outBuffer out{into.data(), into.size(), 0};
    while (out.pos == 0 && damage_.empty()) {
      const std::string_view bytes = packed_.peek();
      if (bytes.empty() && !in_frame_) break;
      // A call that fails loses its output, so it gets no more input than its next step needs.
      ZSTD_inBuffer in{bytes.data(), std::min(bytes.size(), wanted_bytes_), 0};
      const std::size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
      packed_.consume(in.pos);
      in_frame_ = result != 0;
      wanted_bytes_ = std::max<std::size_t>(result, 1);
      if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge) {
        damage_ =
            "the zstd data needs a window of over 128 MiB (pipe it through zstd -dc --long=31)";
      } else if (ZSTD_isError(result) != 0) {
        damage_ = std::string("the zstd data is corrupt (") + ZSTD_getErrorName(result) + ")";
      } else if (in_frame_ && bytes.empty() && out.pos == 0) {
        damage_ = "the zstd data is cut off";
      }
    }
    return out.pos;
  }

  std::string damage() const override { return damage_.empty() ? packed_.damage() : damage_; }

 private:
  Window packed_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool in_frame_ = false;
  std::size_t wanted_bytes_ = 1;
  std::string damage_;
};

}  // namespace

bool decompress(Window& window) {
  const std::string_view head = window.peek(4);
  if (head.starts_with(kGzipMagic)) {
    window = Window(std::make_unique<GzipSource>(std::move(window), kExpectGzipHeader));
    return true;
  }
  if (starts_with_zstd(head)) {
    window = Window(std::make_unique<ZstdSource>(std::move(window)));
    return true;
  }
  return false;
}

void decompress_zlib(Window& window) {
  window = Window(std::make_unique<GzipSource>(std::move(window), kExpectZlibHeader));
}

}  // namespace tickline::formats
