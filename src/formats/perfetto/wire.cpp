#include "formats/perfetto/wire.hpp"

#include <protozero/pbf_reader.hpp>

#include "formats/perfetto/limits.hpp"
#include "model/utf8.hpp"

namespace tickline::formats::perfetto {

bool Field::next() {
  if (rest_.empty()) return false;
  try {
    protozero::pbf_reader reader(rest_.data(), rest_.size());
    reader.next();
    number_ = reader.tag();
    value_ = 0;
    bytes_ = {};
    if (reader.wire_type() == protozero::pbf_wire_type::varint) {
      value_ = reader.get_uint64();
    } else if (reader.wire_type() == protozero::pbf_wire_type::fixed64) {
      value_ = reader.get_fixed64();
    } else if (reader.wire_type() == protozero::pbf_wire_type::fixed32) {
      value_ = reader.get_fixed32();
    } else {
      const protozero::data_view view = reader.get_view();
      bytes_ = {view.data(), view.size()};
    }
    rest_.remove_prefix(rest_.size() - reader.length());
    return true;
  } catch (const protozero::end_of_buffer_exception&) {
    throw Malformed(true);
  } catch (const protozero::exception&) {
    throw Malformed(false);
  }
}

void Field::append_varints(std::vector<std::uint64_t>& list) const {
  if (!has_bytes() && list.size() <= kMaxListItems) list.push_back(value_);
  for (std::string_view packed = bytes_; !packed.empty() && list.size() <= kMaxListItems;) {
    list.push_back(take_varint(packed));
  }
}

void Field::append_fixed64s(std::vector<std::uint64_t>& list) const {
  if (!has_bytes()) return append_varints(list);
  if (bytes_.size() % sizeof(std::uint64_t) != 0) throw Malformed(false);
  protozero::const_fixed_iterator<std::uint64_t> item(bytes_.data());
  const protozero::const_fixed_iterator<std::uint64_t> end(bytes_.data() + bytes_.size());
  for (; item != end && list.size() <= kMaxListItems; ++item) list.push_back(*item);
}

std::uint64_t take_varint(std::string_view& bytes) {
  try {
    const char* next = bytes.data();
    const std::uint64_t value = protozero::decode_varint(&next, bytes.data() + bytes.size());
    bytes.remove_prefix(next - bytes.data());
    return value;
  } catch (const protozero::end_of_buffer_exception&) {
    throw Malformed(true);
  } catch (const protozero::exception&) {
    throw Malformed(false);
  }
}

std::string Spot::text(std::string_view bytes, std::size_t max_bytes) const {
  std::string kept(utf8_prefix(bytes, max_bytes));
  if (!is_utf8(kept)) {
    note(kRepairedText);
    kept = repair_utf8(kept);
  }
  if (bytes.size() > max_bytes || kept.size() > max_bytes) {
    note(kLongText);
    kept.resize(utf8_prefix(kept, max_bytes).size());
  }
  return kept;
}

}  // namespace tickline::formats::perfetto
