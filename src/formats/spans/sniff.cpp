#include <algorithm>
#include <array>
#include <vector>

#include "formats/spans/importer.hpp"
#include "formats/spans/landmarks.hpp"

namespace tickline::formats::spans {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

// Keys are evidence only inside these. Elsewhere they may be a user's, as in Chrome's "args".
bool leads_to_spans(std::string_view key) {
  constexpr std::array<std::string_view, 7> kKeys{"",       "data",    "result", "trace",
                                                  "traces", "batches", "spans"};
  return std::ranges::find(kKeys, key) != kKeys.end();
}

// Words that only OTLP has. The text starts after the opening quote of a key.
bool is_otlp_key(std::string_view text) {
  const auto found = landmark_at(text);
  if (!found || text.starts_with("batches")) return false;
  return found->landmark == Landmark::kResourceList || found->landmark == Landmark::kOtherSignal ||
         found->landmark == Landmark::kScopeList;
}

std::size_t end_of_string(std::string_view text, std::size_t at) {
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

// A program's output may have other lines before its JSON, as that of `curl -i` does.
bool has_spans_among_text(std::string_view head) {
  head = head.substr(0, head.find('\0'));
  bool has_span_list = false;
  for (std::size_t at = head.find('"'); at != kNone; at = head.find('"', at + 1)) {
    const std::string_view key = head.substr(at + 1);
    if (is_otlp_key(key) || (has_span_list && key.starts_with("operationName\""))) return true;
    const auto found = landmark_at(key);
    has_span_list |= found && found->landmark == Landmark::kSpanList;
  }
  return false;
}

class Evidence {
 public:
  // `text` starts with the key. `parent` is the key of the object or list that holds it.
  void weigh(std::string_view parent, std::string_view key, std::string_view text) {
    for_chrome_ |= key == "traceEvents" || key == "ph";
    for_spans_ |= is_otlp_key(text) || (parent == "batches" && key == "resource");
    for_spans_ |= parent == "spans" && (key == "spanID" || key == "operationName");
    // Jaeger's reply, even if it found nothing.
    has_data_ |= key == "data";
    for_spans_ |= has_data_ && (key == "errors" || key == "traceID" || key == "processes");
  }

  bool is_for_spans() const { return for_spans_ && !for_chrome_; }

 private:
  bool for_chrome_ = false;
  bool for_spans_ = false;
  bool has_data_ = false;
};

}  // namespace

bool is_span_json(std::string_view head) {
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  if (first == kNone) return false;
  if (head[first] != '{' && head[first] != '[') return has_spans_among_text(head);

  Evidence evidence;
  std::vector<std::string_view> path{""};  // The keys of the open brackets that lead to spans.
  std::size_t other_depth = 0;             // The open brackets inside those.
  std::string_view key;
  for (std::size_t at = first; at < head.size(); ++at) {
    const char byte = head[at];
    if (byte == '"') {
      const std::size_t start = at + 1;
      at = end_of_string(head, start);
      const std::size_t next = head.find_first_not_of(" \t\r\n", at + 1);
      if (other_depth > 0 || next == kNone || head[next] != ':') continue;
      key = head.substr(start, at - start);
      evidence.weigh(path.back(), key, head.substr(start));
    } else if (byte == '{' || byte == '[') {
      if (other_depth > 0 || !leads_to_spans(key)) {
        ++other_depth;
      } else {
        path.push_back(key.empty() ? path.back() : key);
      }
      key = {};
    } else if (byte == '}' || byte == ']') {
      if (other_depth > 0) {
        --other_depth;
      } else if (path.size() > 1) {
        path.pop_back();
      }
      key = {};
    }
  }
  return evidence.is_for_spans();
}

}  // namespace tickline::formats::spans
