#include "formats/input/text_encoding.hpp"

namespace tickline::formats {
namespace {

constexpr std::size_t kMaxCharacterBytes = 4;

char* put_utf8(char* out, std::uint32_t code) {
  if (code < 0x80) {
    *out++ = static_cast<char>(code);
    return out;
  }
  const int tail_bytes = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  *out++ = static_cast<char>(0xff80U >> tail_bytes | code >> (6 * tail_bytes));
  for (int tail = tail_bytes - 1; tail >= 0; --tail) {
    *out++ = static_cast<char>(0x80 | (code >> (6 * tail) & 0x3f));
  }
  return out;
}

class Utf16Source : public ByteSource {
 public:
  Utf16Source(Window units, bool big_endian) : units_(std::move(units)), big_endian_(big_endian) {}

  std::size_t read(std::span<char> into) override {
    char* out = into.data();
    while (out + kMaxCharacterBytes <= into.data() + into.size()) {
      const std::string_view bytes = units_.peek(kMaxCharacterBytes);
      if (bytes.size() < 2) break;
      const std::uint32_t first = unit_at(bytes, 0);
      const std::uint32_t second = bytes.size() < 4 ? 0 : unit_at(bytes, 2);
      const bool is_pair = (first & 0xfc00) == 0xd800 && (second & 0xfc00) == 0xdc00;
      units_.consume(is_pair ? 4 : 2);
      if (is_pair) {
        out = put_utf8(out, 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff)));
      } else if ((first & 0xf800) == 0xd800) {
        *out++ = '\xff';
      } else {
        out = put_utf8(out, first);
      }
    }
    return out - into.data();
  }

  std::string damage() const override { return units_.damage(); }

 private:
  std::uint32_t unit_at(std::string_view bytes, std::size_t index) const {
    const std::uint32_t first = static_cast<unsigned char>(bytes[index]);
    const std::uint32_t second = static_cast<unsigned char>(bytes[index + 1]);
    return big_endian_ ? first << 8 | second : second << 8 | first;
  }

  Window units_;
  bool big_endian_;
};

// Whether two ASCII characters in UTF-16 start the bytes, with their zero bytes at this index.
bool starts_with_wide_ascii(std::string_view bytes, std::size_t zero_index) {
  return bytes.size() >= 4 && bytes[zero_index] == 0 && bytes[zero_index + 2] == 0 &&
         bytes[1 - zero_index] != 0 && bytes[3 - zero_index] != 0;
}

}  // namespace

void convert_to_utf8(Window& window) {
  const std::string_view head = window.peek(4);
  const bool big_endian = head.starts_with("\xfe\xff") || starts_with_wide_ascii(head, 0);
  if (big_endian || head.starts_with("\xff\xfe") || starts_with_wide_ascii(head, 1)) {
    window = Window(std::make_unique<Utf16Source>(std::move(window), big_endian));
  }
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  while (window.peek(kMark.size()).starts_with(kMark)) window.consume(kMark.size());
}

}  // namespace tickline::formats
