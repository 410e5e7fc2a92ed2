#include "formats/compressing.hpp"
#include "formats/perfetto_files.hpp"
#include "fuzz/importing.hpp"
#include "fuzz/target.hpp"

namespace tickline::fuzz {
namespace {

using namespace test::proto;

std::string annotations() {
  const auto named = [](const std::string& value) { return bytes(4, bytes(10, "k") + value); };
  return named(number(2, 1)) + named(number(4, -5)) + named(real(5, 1.5)) +
         named(bytes(6, "text")) + named(number(7, 64)) + named(bytes(9, R"({"a":[1]})")) +
         named(bytes(11, bytes(10, "in") + bytes(12, number(3, 7)))) +
         named(bytes(8, bytes(2, "a") + bytes(3, bytes(4, bytes(8, "old"))))) +
         bytes(4, number(1, 1) + number(17, 1)) + bytes(33, bytes(2, "a.cc") + number(4, 9));
}

std::string interned_event() {
  std::string tables;
  for (const unsigned table : {1, 2, 3, 4, 20, 29}) tables += interned(table, 1, "text");
  return packet(cleared() + tables + bytes(59, bytes(11, number(11, 2)))) +
         at(10, begins(1) + number(3, 1) + annotations() + bytes(21, number(1, 1) + number(2, 1)),
            needs_state()) +
         at(20, ends(), needs_state());
}

std::string counters() {
  return track(3, bytes(2, "bytes") + number(5, 1) +
                      bytes(8, number(3, 3) + number(4, 2) + number(5, 1))) +
         at(10, on(3) + number(9, 4) + number(30, 5)) + at(20, on(3) + number(9, 4) + real(44, 1)) +
         slice(2, "extra", 30, 40, number(31, 3) + number(12, 7));
}

std::string clocks() {
  return packet(cleared() + bytes(6, reading(6, 1000) + reading(3, 500) + number(2, 6) +
                                         reading(64, 5, number(3, 1) + number(4, 1000)))) +
         at(2, on(2) + begins("a"), on_clock(64)) + at(9000, on(2) + ends(), on_clock(3));
}

std::string legacy_events() {
  const std::string step = number(1, 5);
  return packet(cleared() + bytes(44, number(1, 7) + number(2, 9) + number(6, 100))) +
         packet(
             bytes(11, step + legacy('X', "whole", number(3, 50) + number(8, 1) + number(13, 2)))) +
         packet(bytes(11, step + legacy('b', "span", number(6, 1) + bytes(7, "scope")))) +
         packet(bytes(11, step + legacy('e', "span", number(6, 1) + bytes(7, "scope")))) +
         packet(bytes(11, step + legacy('I', "moment", number(14, 1) + number(18, 7))));
}

std::string compressed(const std::string& packets) {
  // Stored, so that a mutation reaches the packets.
  return packet(bytes(50, test::zlib(packets, Z_NO_COMPRESSION)));
}

}  // namespace

bool parse(std::string_view input) {
  return import_bytes(input);
}

std::vector<std::string> seeds() {
  const std::string head = process(1, 7, bytes(6, "app")) + thread(2, 7, 8, bytes(5, "main"));
  const std::string flows = slice(2, "from", 10, 20, fixed(47, 1)) +
                            slice(2, "to", 30, 40, fixed(48, 1)) + at(35, on(2) + instant("now"));
  const std::string spans = track(4, bytes(2, "jobs") + number(5, 1)) + track(5, number(5, 4)) +
                            slice(4, "one", 10, 30) + slice(5, "two", 20, 40);
  return {head + flows,    head + spans,           head + interned_event(), head + counters(),
          head + clocks(), head + legacy_events(), head + compressed(flows)};
}

}  // namespace tickline::fuzz
