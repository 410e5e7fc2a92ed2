#include <algorithm>

#include "formats/perfetto/importer.hpp"
#include "formats/perfetto/packets.hpp"
#include "formats/perfetto/wire.hpp"

namespace tickline::formats::perfetto {
namespace {

using namespace std::string_view_literals;

// Some text is valid protobuf too, but hardly any has a control character.
bool looks_like_packet(std::string_view bytes, bool is_cut_off) {
  try {
    for (Field field(bytes); field.next();) continue;
  } catch (const Malformed& malformed) {
    if (!is_cut_off || !malformed.is_cut_off) return false;
  }
  return std::ranges::any_of(bytes, [](unsigned char byte) {
    return byte < ' ' && byte != '\t' && byte != '\r' && byte != '\n';
  });
}

}  // namespace

bool is_trace(std::string_view head) {
  // A line break and a bracket are also the start of a packet of 91 or 123 bytes. Zeros are
  // UTF-16's.
  const std::size_t first = head.find_first_not_of(" \t\r\n\0"sv);
  if (first == std::string_view::npos) return false;
  const bool may_be_json = head[first] == '[' || head[first] == '{';
  constexpr int kMaxExamined = 16;
  int found = 0;
  for (int examined = 0; examined < kMaxExamined && head.starts_with(kPacketTag); ++examined) {
    head.remove_prefix(1);
    std::uint64_t size_bytes = 0;
    try {
      size_bytes = take_varint(head);
    } catch (const Malformed&) {
      break;
    }
    const std::string_view packet = head.substr(0, size_bytes);
    const bool is_cut_off = packet.size() < size_bytes;
    if (!(is_cut_off && may_be_json) && looks_like_packet(packet, is_cut_off)) ++found;
    head.remove_prefix(packet.size());
  }
  return found >= (may_be_json && !head.empty() ? 2 : 1);
}

}  // namespace tickline::formats::perfetto
