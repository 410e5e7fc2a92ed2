#include "record/flight/log_page.hpp"

namespace tickline::record {
namespace {

enum AttributeCode : std::uint8_t { kNoMore, kPlainValue, kTextValue };

}  // namespace

PageWriter& PageWriter::attributes(std::span<const Attribute> attributes) {
  for (const Attribute& attribute : attributes) {
    if (const auto* value = std::get_if<std::string_view>(&attribute.value)) {
      number(kTextValue).text(attribute.key).text(*value);
    } else {
      number(kPlainValue).text(attribute.key).plain(attribute.value);
    }
  }
  return *this;
}

void PageReader::attributes(std::vector<Attribute>& into) {
  for (std::uint64_t code = number(); code != kNoMore; code = number()) {
    Attribute& attribute = into.emplace_back();
    attribute.key = text();
    if (code == kTextValue) {
      attribute.value = text();
    } else {
      attribute.value = plain<decltype(Attribute::value)>();
    }
  }
}

}  // namespace tickline::record
