// What the preloaded library reads of a program's traffic. The input is each direction of an HTTP/1
// connection, a URL and an SQL statement.

#include <array>
#include <cstring>

#include "fuzz/target.hpp"
#include "preload/databases/summary.h"
#include "preload/http/stream.h"
#include "preload/http/target.h"

namespace tickline::fuzz {
namespace {

// The lines and the sizes of the bodies. Each piece is copied, so that a sanitizer sees its end.
std::string story_of(const std::vector<std::string_view>& pieces, bool is_reply) {
  HttpStream stream{.is_reply = is_reply};
  std::string story;
  for (const std::string_view piece : pieces) {
    const std::vector<char> copy(piece.begin(), piece.end());
    HttpBytes rest{copy.data(), copy.size()};
    for (HttpEvent event{}; (event = next_http_event(&stream, &rest)) != kHttpNeedsBytes;) {
      if (event == kHttpLost) return story;
      if (event == kHttpStartLine || event == kHttpHeader) story += stream.line;
      if (event == kHttpMessageEnd) story += "\n" + std::to_string(stream.body_bytes) + "\n";
    }
  }
  return story;
}

void name_url_and_statement(std::string_view input) {
  std::vector<char> text(input.size() + 1);
  input.copy(text.data(), input.size());
  const Target target = split_target(text.data());
  std::string parts;
  for (const Piece& part : {target.scheme, target.host, target.path, target.query})
    parts.append(std::string_view(part.text, part.bytes));
  std::array<char, kRequestNameBytes> name;
  name_request({text.data(), std::strcspn(text.data(), " /")}, target.path, name.data());
  std::array<char, kSummaryBytes> summary;
  summarise_sql(text.data(), summary.data());
  require(std::strlen(name.data()) < name.size() && std::strlen(summary.data()) < summary.size(),
          "a name has no end");
}

}  // namespace

bool parse(std::string_view input) {
  name_url_and_statement(input);
  const std::vector<std::string_view> pieces = split(input);
  std::string whole;
  for (const std::string_view piece : pieces) whole += piece;
  bool has_message = false;
  for (const bool is_reply : {false, true}) {
    const std::string story = story_of(pieces, is_reply);
    require(story == story_of({whole}, is_reply), "messages depend on how their bytes are cut");
    has_message = has_message || !story.empty();
  }
  return has_message || input.find('\n') == std::string_view::npos;
}

std::vector<std::string> seeds() {
  return {join({"GET /a?b HTTP/1.1\r\nHost: h\r\n\r\nPO", "ST / HTTP/1.0\nContent-Length: 2\n\nh",
                "i"}),
          join({"HTTP/1.1 100 Go\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: gzip, chunked\r",
                "\n\r\n2;x\r\nhi\r\n0\r\nA: b\r\n\r\n"}),
          "HTTP/1.0 200 OK\r\n\r\nto the end",
          "GET /" + std::string(kHttpLineBytes - 10, 'a') + " HTTP/1.1\r\n\r\n",
          "https://me:secret@host:80/users/123/0123456789abcdef-0123/photos?size=2#top",
          "/* why */ with t as (select 'it''s') insert into \"a\".`b` select $1 from c -- end"};
}

}  // namespace tickline::fuzz
