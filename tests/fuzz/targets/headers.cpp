// The input is the value of each of the three headers. What is read must survive being passed on.

#include <array>
#include <cstring>

#include "context/trace_headers.h"
#include "fuzz/target.hpp"

namespace tickline::fuzz {
namespace {

bool pass_on_traceparent(const char* text) {
  TlTraceparent first{};
  if (!tl_read_traceparent(text, &first)) return false;
  std::array<char, kTlTraceparentBytes> written;
  tl_write_traceparent(&first, written.data());
  TlTraceparent second{};
  require(tl_read_traceparent(written.data(), &second) && first.trace_high == second.trace_high &&
              first.trace_low == second.trace_low && first.parent == second.parent &&
              first.flags == second.flags,
          "a traceparent changes on its way");
  return true;
}

bool pass_on_tracestate(const char* text) {
  TlRequestNote first{};
  std::array<char, kTlOtherVendorsBytes> others;
  const bool has_note = tl_read_tracestate(text, &first, others.data());
  std::array<char, kTlTracestateBytes> written;
  tl_write_tracestate(&first, others.data(), written.data());
  require(std::strpbrk(written.data(), "\r\n") == nullptr, "a tracestate has a line break");
  TlRequestNote second{};
  std::array<char, kTlOtherVendorsBytes> same_others;
  require(tl_read_tracestate(written.data(), &second, same_others.data()) &&
              bytes_of(first) == bytes_of(second) &&
              std::strcmp(others.data(), same_others.data()) == 0,
          "a tracestate changes on its way");
  return has_note;
}

bool pass_on_clock_header(const char* text) {
  TlReplyStamp first{};
  if (!tl_read_clock_header(text, &first)) return false;
  std::array<char, kTlClockHeaderBytes> written;
  tl_write_clock_header(&first, written.data());
  TlReplyStamp second{};
  require(tl_read_clock_header(written.data(), &second) &&
              first.request_tag == second.request_tag && first.clock == second.clock &&
              first.received_ns == second.received_ns && first.answered_ns == second.answered_ns,
          "a clock header changes on its way");
  return true;
}

}  // namespace

bool parse(std::string_view input) {
  // No larger than the text, so that a sanitizer sees a read past its end.
  std::vector<char> text(input.size() + 1);
  input.copy(text.data(), input.size());
  const bool is_traceparent = pass_on_traceparent(text.data());
  const bool is_tracestate = pass_on_tracestate(text.data());
  return pass_on_clock_header(text.data()) || is_traceparent || is_tracestate;
}

std::vector<std::string> seeds() {
  const std::string note = "tl=1" + std::string(10, '.') + "7";
  std::string longest_note = "tl=1";
  for (int field = 0; field < 10; ++field) longest_note += ".ffffffff";
  return {"00-0123456789abcdef0123456789abcdef-0123456789abcdef-01",
          " 01-0123456789abcdef0123456789abcdef-0123456789abcdef-01-more\t",
          "a=1, tl=1.2a.3e8.1..5,b@c/d=two words",
          "a=" + std::string(250, 'x') + ",b=" + std::string(256, 'y') + "," + longest_note,
          "a=" + std::string(256, 'x') + ",b=" + std::string(256, 'y') + ",c=1," + note,
          "1.ffffffff.ffffffffffffffff.7fffffffffffffff.1000000000000000"};
}

}  // namespace tickline::fuzz
