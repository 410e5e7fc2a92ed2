// Spans lie in two levels of groups, each an object with a head and a list:
//
//   OTLP     {"resource": head, "scopeSpans": [{"scope": head, "spans": [...]}]}
//   Jaeger                                     {"spans": [...], "processes": head}
//
// The walk goes by these keys and by depth, so it needs no knowledge of what a server has wrapped
// around the groups. A list waits until the head of its group is known.

#include "formats/spans/piece_finder.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "formats/json/scan.hpp"
#include "formats/spans/landmarks.hpp"
#include "formats/spans/limits.hpp"

namespace tickline::formats::spans {
namespace {

constexpr std::size_t kLandmarkBytes = 1024;

// A program that crashes can leave zeros where its file was not yet written.
bool is_separator(char byte) {
  return is_json_space(byte) || byte == ',' || byte == '\0';
}

bool starts_like_span(std::string_view text) {
  const std::string_view keys = text.substr(std::min(text.find('"'), text.size()));
  return (keys.starts_with("\"traceI") || keys.starts_with("\"trace_id")) &&
         text.find("\"spans\"") == text.npos;
}

bool starts_like_document(std::string_view text) {
  text.remove_prefix(std::ranges::find_if_not(text.substr(1), is_json_space) - text.begin());
  return text.starts_with("\"resource") || text.starts_with("\"data\"");
}

struct Group {
  bool is_open = false;
  bool has_head = false;
  bool has_list = false;
  std::int64_t depth = 0;  // Of its keys. Once it is closed, a guess at that of the next.
  PieceQueue waiting;
};

class PieceFinder {
 public:
  PieceFinder(Input& input, Position origin, Problems& problems, const PieceVisitor& visit)
      : input_(input), origin_(origin), problems_(problems), visit_(visit) {}

  std::optional<std::uint64_t> walk() {
    for (std::string_view text = input_.peek(); !text.empty(); text = input_.peek()) {
      if (is_lost_) {
        step_while_lost(text);
      } else if (is_separator(text[0])) {
        input_.consume(std::ranges::find_if_not(text, is_separator) - text.begin());
      } else if (in_span_list_) {
        step_through_spans(text[0]);
      } else {
        step_through_groups(text[0]);
      }
    }
    if (depth_ > 0) note_cut();
    close(outer_);
    return cut_offset_;
  }

 private:
  void step_through_groups(char byte) {
    if (byte == '{' || byte == '[') {
      enter();
    } else if (byte == '}' || byte == ']') {
      leave();
    } else if (depth_ == 0) {
      lose(Problem::kStrayText);
    } else if (byte == '"') {
      step_through_string();
    } else {
      input_.consume(1);
    }
  }

  void step_through_string() {
    if (const auto found = landmark_at(look_ahead().substr(1))) {
      input_.consume(1);
      return pass(*found);
    }
    if (!skip_string(input_, ignored_)) return;
    const std::string_view next = input_.peek().substr(0, 1);
    if (next.empty() || is_separator(next[0]) || next.find_first_of(":]}") == 0) return;
    lose(Problem::kBrokenJson);
    // The quote that seemed to end the string may have begun a key.
    if (const auto found = landmark_at(look_ahead())) pass(*found);
  }

  void step_through_spans(char byte) {
    if (byte == ']') {
      in_span_list_ = false;
      leave();
    } else if (byte != '{') {
      lose(Problem::kBrokenJson);
    } else if (const auto json = scan_piece(Problem::kBrokenSpan, Problem::kHugeSpan)) {
      take_span(*json);
    }
  }

  // Quotes and brackets cannot be trusted here, so it tries each for a landmark or a span.
  void step_while_lost(std::string_view text) {
    const std::size_t at = std::min(text.find_first_of("\"{"), text.size());
    if (at > 0) return input_.consume(at);
    if (text[0] == '{') {
      // After stray text, a document may begin in the middle of a line.
      if (depth_ == 0 && starts_like_document(look_ahead())) return resume();
      if (take_lost_span()) return;
    }
    const bool is_quote = input_.peek()[0] == '"';
    input_.consume(1);
    if (const auto found = is_quote ? landmark_at(look_ahead()) : std::nullopt) pass(*found);
  }

  bool take_lost_span() {
    // What is no span is scanned again from its second byte. A budget keeps that linear.
    if (rescanned_bytes_ > 8 * (input_.offset() + kMaxPieceBytes)) return false;
    const Scan scan = scan_object(input_, kMaxPieceBytes);
    const std::string_view json = input_.peek().substr(0, scan.bytes);
    if (scan.outcome != Scan::Outcome::kWhole || !looks_like_span(json) ||
        swallowed_by(json) != Swallowed::kNothing) {
      if (scan.outcome == Scan::Outcome::kBroken && starts_like_span(json)) {
        problems_.note(Problem::kBrokenSpan, position());
      }
      rescanned_bytes_ += scan.bytes;
      return false;
    }
    if (!inner_.is_open) join(inner_, &Group::has_list);
    resume();
    in_span_list_ = true;
    depth_ = inner_.depth + 1;
    take_span(json);
    return true;
  }

  void pass(const FoundLandmark& found) {
    if (found.landmark == Landmark::kOtherSignal) problems_.note(Problem::kOtherSignal, position());
    switch (found.landmark) {
      case Landmark::kResourceList:
      case Landmark::kOtherSignal:
        begin_document();
        break;
      case Landmark::kResource:
        join(outer_, &Group::has_head);
        break;
      case Landmark::kScopeList:
        join(outer_, &Group::has_list);
        outer_.has_list = true;
        break;
      case Landmark::kScope:
        join(inner_, &Group::has_head);
        break;
      case Landmark::kSpanList:
        join(inner_, &Group::has_list);
        inner_.has_list = true;
        break;
    }
    resume();
    input_.consume(found.bytes);
    in_span_list_ = found.landmark == Landmark::kSpanList;
    if (found.landmark == Landmark::kResource) return take_head(outer_);
    if (found.landmark == Landmark::kScope) return take_head(inner_);
    enter();
  }

  void begin_document() {
    const bool last_was_cut = outer_.is_open || inner_.is_open;
    if (last_was_cut) note_cut();
    close(outer_);
    if (last_was_cut || is_lost_) depth_ = document_depth_;
    document_depth_ = depth_;
  }

  // Makes the group the one that the key at hand belongs to. `part` is what that key gives it.
  void join(Group& group, bool Group::*part) {
    if (&group == &outer_ && inner_.is_open) close(inner_);
    if (group.is_open && (is_lost_ ? group.*part : group.depth != depth_)) {
      if (!is_lost_) note_cut();
      close(group);
    }
    if (is_lost_) {
      const bool is_nested = &group == &inner_ && outer_.is_open;
      depth_ = is_nested ? outer_.depth + 2 : std::max<std::int64_t>(group.depth, 1);
    }
    group.is_open = true;
    group.depth = depth_;
  }

  void enter() {
    input_.consume(1);
    ++depth_;
  }

  void leave() {
    input_.consume(1);
    depth_ = std::max<std::int64_t>(depth_ - 1, 0);
    if (inner_.is_open && depth_ < inner_.depth) close(inner_);
    if (outer_.is_open && depth_ < outer_.depth) close(outer_);
  }

  void close(Group& group) {
    if (&group == &outer_) close(inner_);
    if (!group.is_open) return;
    // An empty head keeps the last one from applying to spans that have none.
    set_head(group, {});
    group.is_open = group.has_head = group.has_list = false;
  }

  void take_head(Group& group) {
    const auto json = scan_piece(Problem::kBrokenJson, Problem::kHugeAttributes);
    if (!json) return;
    set_head(group, *json);
    input_.consume(json->size());
  }

  void set_head(Group& group, std::string_view json) {
    group.has_head = true;
    if (&group == &outer_) {
      visit_({Piece::Kind::kResource, position(), json});
      group.waiting.drain(visit_);
    } else {
      give_to_outer({Piece::Kind::kScope, position(), json});
      group.waiting.drain([this](const Piece& piece) { give_to_outer(piece); });
    }
  }

  void take_span(std::string_view json) {
    const Piece piece{Piece::Kind::kSpan, position(), json};
    inner_.has_head ? give_to_outer(piece) : inner_.waiting.add(piece);
    input_.consume(json.size());
  }

  void give_to_outer(const Piece& piece) {
    outer_.is_open && !outer_.has_head ? outer_.waiting.add(piece) : visit_(piece);
  }

  // The object that starts the input, which is not consumed. Without one, the walk is lost.
  std::optional<std::string_view> scan_piece(Problem if_broken, Problem if_huge) {
    const Scan scan = scan_object(input_, kMaxPieceBytes);
    const std::string_view json = input_.peek().substr(0, scan.bytes);
    const bool is_whole = scan.outcome == Scan::Outcome::kWhole;
    const Swallowed swallowed = is_whole ? swallowed_by(json) : Swallowed::kNothing;
    if (is_whole && swallowed == Swallowed::kNothing) return json;
    if (scan.outcome == Scan::Outcome::kBroken || swallowed == Swallowed::kSpan) {
      problems_.note(if_broken, position());
    } else if (scan.bytes == kMaxPieceBytes) {
      problems_.note(if_huge, position());
    } else {
      is_unclosed_ = true;
    }
    is_lost_ = true;
    input_.consume(1);
    return std::nullopt;
  }

  void lose(Problem problem) {
    problems_.note(problem, position());
    is_lost_ = true;
  }

  void resume() {
    if (std::exchange(is_unclosed_, false)) note_cut();
    is_lost_ = false;
  }

  void note_cut() {
    if (!cut_offset_) cut_offset_ = input_.offset();
  }

  std::string_view look_ahead() { return input_.peek(kLandmarkBytes).substr(0, kLandmarkBytes); }
  Position position() const { return origin_ + static_cast<Position>(input_.offset()); }

  Input& input_;
  const Position origin_;
  Problems& problems_;
  const PieceVisitor& visit_;

  std::optional<std::uint64_t> cut_offset_;
  std::int64_t depth_ = 0;
  std::int64_t document_depth_ = 1;
  Group outer_;
  Group inner_;
  bool in_span_list_ = false;
  bool is_lost_ = false;
  bool is_unclosed_ = false;  // It is lost because an object lacked its end.
  std::uint64_t rescanned_bytes_ = 0;
  std::string ignored_;
};

}  // namespace

std::optional<std::uint64_t> find_pieces(Input& input, Position origin, Problems& problems,
                                         const PieceVisitor& visit) {
  return PieceFinder(input, origin, problems, visit).walk();
}

}  // namespace tickline::formats::spans
