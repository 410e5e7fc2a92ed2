#include "formats/perfetto/arguments.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "formats/chrome/limits.hpp"
#include "formats/sort/packed_attributes.hpp"

namespace tickline::formats::perfetto {
namespace {

enum class AnnotationField : std::uint32_t {
  kNameId = 1,
  kBool = 2,
  kUnsigned = 3,
  kSigned = 4,
  kReal = 5,
  kText = 6,
  kPointer = 7,
  kNested = 8,
  kJson = 9,
  kName = 10,
  kEntry = 11,
  kItem = 12,
  kMessage = 14,
  kTextId = 17,
};
enum class NestedField : std::uint32_t {
  kKey = 2,
  kEntry = 3,
  kItem = 4,
  kSigned = 5,
  kReal = 6,
  kBool = 7,
  kText = 8
};
enum LocationField : std::uint32_t { kFile = 2, kFunction = 3, kLine = 4 };
// A task has only the location.
enum LogField : std::uint32_t { kLogLocationId = 1, kLogBodyId = 2, kLogPriority = 3 };
constexpr std::array<std::string_view, 8> kPriorities{"",     "",        "verbose", "debug",
                                                      "info", "warning", "error",   "fatal"};

std::string item_key(const std::string& key, std::size_t index) {
  return key + "[" + std::to_string(index) + "]";
}

}  // namespace

template <typename Value>
void ArgumentReader::add(const std::string& key, Value value) {
  if (!fits(key, 0)) return;
  ++args_count_;
  pack_attribute(event_.args, key, value);
}

std::string_view ArgumentReader::look_up(Table table, std::uint64_t id) {
  const std::string* found = sequence_.interned(table, id);
  event_.has_unknown_id |= found == nullptr && id != 0;
  return found == nullptr ? std::string_view() : std::string_view(*found);
}

void ArgumentReader::read_log(const std::string& location_key, std::string_view message) {
  for (Field field(message); field.next();) {
    if (field.number() == kLogLocationId)
      read_location(location_key, look_up(Table::kLocations, field.uint64()));
    if (field.number() == kLogBodyId) add_interned("message", Table::kLogBodies, field.uint64());
    if (field.number() == kLogPriority && field.uint64() < kPriorities.size()) {
      const std::string_view priority = kPriorities.at(field.uint64());
      if (!priority.empty()) add("priority", priority);
    }
  }
}

void ArgumentReader::read_location(const std::string& key, std::string_view message) {
  for (Field field(message); !has_left_out_ && field.next();) {
    if (field.number() == kFile) add_text(key + ".file", field.bytes());
    if (field.number() == kFunction) add_text(key + ".function", field.bytes());
    if (field.number() == kLine) add(key + ".line", field.int64());
  }
}

void ArgumentReader::read_annotation(std::string_view message) {
  read_value(message, name_in(message), 0);
}

std::string ArgumentReader::name_in(std::string_view annotation) {
  std::string_view name;
  for (Field field(annotation); field.next();) {
    const auto number = static_cast<AnnotationField>(field.number());
    if (number == AnnotationField::kName) name = field.bytes();
    if (number == AnnotationField::kNameId) name = look_up(Table::kKeys, field.uint64());
  }
  return key_of(name);
}

// One that is too long stays so, and is then left out.
std::string ArgumentReader::key_of(std::string_view name) const {
  if (name.size() > chrome::kMaxArgsKeyBytes)
    return std::string(name.substr(0, chrome::kMaxArgsKeyBytes + 1));
  return name.empty() ? "(unnamed)" : spot_.text(name);
}

bool ArgumentReader::fits(const std::string& key, int depth) {
  const bool has_room = key.size() <= chrome::kMaxArgsKeyBytes && depth < chrome::kMaxArgsDepth &&
                        args_count_ < chrome::kMaxArgsCount &&
                        event_.args.size() <= chrome::kMaxArgsBytes;
  has_left_out_ |= !has_room;
  return has_room;
}

void ArgumentReader::read_value(std::string_view message, const std::string& key, int depth) {
  using enum AnnotationField;
  std::size_t item_count = 0;
  for (Field field(message); field.next() && fits(key, depth);) {
    switch (static_cast<AnnotationField>(field.number())) {
      case kBool:
        add(key, field.truth());
        break;
      case kSigned:
        add(key, field.int64());
        break;
      case kUnsigned:
        add_unsigned(key, field.uint64());
        break;
      case kReal:
        add_real(key, field.real());
        break;
      case kPointer:
        add_text(key, fmt::format("{:#x}", field.uint64()));
        break;
      case kText:
      case kJson:
        add_text(key, field.bytes());
        break;
      case kTextId:
        add_interned(key, Table::kValues, field.uint64());
        break;
      case kEntry:
        read_value(field.bytes(), key + "." + name_in(field.bytes()), depth + 1);
        break;
      case kItem:
        read_value(field.bytes(), item_key(key, item_count++), depth + 1);
        break;
      case kNested:
        read_nested(field.bytes(), key, depth);
        break;
      case kMessage:
        event_.has_typed_arguments = true;
        break;
      default:
        break;
    }
  }
}

// The older form of a structure, in which a dictionary has its keys and values in two lists.
void ArgumentReader::read_nested(std::string_view message, const std::string& key, int depth) {
  using enum NestedField;
  Field keys(message);
  const auto next_key = [&] {
    while (keys.next()) {
      if (static_cast<NestedField>(keys.number()) == kKey) return key_of(keys.bytes());
    }
    return key_of("");
  };
  std::size_t item_count = 0;
  for (Field field(message); field.next() && fits(key, depth);) {
    switch (static_cast<NestedField>(field.number())) {
      case kEntry:
        read_nested(field.bytes(), key + "." + next_key(), depth + 1);
        break;
      case kItem:
        read_nested(field.bytes(), item_key(key, item_count++), depth + 1);
        break;
      case kSigned:
        add(key, field.int64());
        break;
      case kReal:
        add_real(key, field.real());
        break;
      case kBool:
        add(key, field.truth());
        break;
      case kText:
        add_text(key, field.bytes());
        break;
      default:
        break;
    }
  }
}

void ArgumentReader::add_interned(const std::string& key, Table table, std::uint64_t id) {
  const std::string_view text = look_up(table, id);
  if (text.data() != nullptr) add(key, text);
}

void ArgumentReader::add_unsigned(const std::string& key, std::uint64_t value) {
  const auto integer = static_cast<std::int64_t>(value);
  integer >= 0 ? add(key, integer) : add_text(key, std::to_string(value));
}

void ArgumentReader::add_real(const std::string& key, double value) {
  std::isfinite(value) ? add(key, value) : add_text(key, std::to_string(value));
}

void ArgumentReader::add_text(const std::string& key, std::string_view bytes) {
  if (fits(key, 0)) add(key, std::string_view(spot_.text(bytes)));
}

}  // namespace tickline::formats::perfetto
