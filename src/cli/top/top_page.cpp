#include "cli/top/top_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "reports/text/terminal_text.hpp"

namespace tickline::cli {
namespace {

using Line = FullScreen::Line;
using reports::display_width;

constexpr std::size_t kMaxNotes = 3;

// As many as fit, from the one before the first that must be seen.
std::string joined(const std::vector<std::string>& words, std::size_t needed, std::size_t width) {
  const auto end_from = [&](std::size_t first) {
    std::size_t end = first;
    for (std::size_t used = 0; end < words.size(); ++end) {
      used += display_width(words[end]) + 2;
      if (used > width && end > first) break;
    }
    return end;
  };
  std::size_t first = 0;
  while (end_from(first) <= needed) ++first;
  const std::size_t end = end_from(first);
  std::string text;
  for (std::size_t i = first; i < end; ++i) text += (i == first ? "" : "  ") + words[i];
  return text;
}

std::string groups_line(const TopPage& page, std::size_t width) {
  constexpr std::string_view kTitle = "groups: ";
  std::vector<std::string> words{page.chosen_groups.empty() ? "[all]" : "all"};
  std::size_t chosen = 0;
  for (const Group& group : page.groups) {
    std::string word = reports::terminal_text(group.name) + (group.is_enabled ? "" : " (off)");
    if (std::ranges::count(page.chosen_groups, group.name) != 0) {
      word = fmt::format("[{}]", word);
      chosen = words.size();
    }
    words.push_back(std::move(word));
  }
  return std::string(kTitle) + joined(words, chosen, width - std::min(width, kTitle.size()));
}

std::string title_line(const TopPage& page) {
  constexpr std::array kStates{"waiting for the recorder", "recording", "the recording has ended",
                               "the recording was cut off"};
  return fmt::format("{}: {}{} | {}", page.name, kStates.at(static_cast<std::size_t>(page.state)),
                     page.is_paused ? " (table paused)" : "", page.mode);
}

bool is_heading(const std::vector<std::string>& body, std::size_t row) {
  return row > 0 && body[row - 1].empty();
}

}  // namespace

void TopPage::set_body(std::string_view text) {
  body.clear();
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    body.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

std::vector<Line> TopPage::lay_out(FullScreen::Size size) {
  std::vector<Line> lines{{title_line(*this), Line::Look::kInverse}, {frames}};
  if (!groups.empty()) lines.push_back({groups_line(*this, size.width)});
  std::vector<std::string> said = notes;
  if (!reply.empty()) said.insert(said.begin(), reply);
  const std::size_t note_count = std::min({said.size(), kMaxNotes, size.height / 4});
  const std::size_t room = size.height - std::min(size.height, lines.size() + note_count + 1);
  scroll = std::min(scroll, body.size() - std::min(body.size(), room));
  for (std::size_t row = scroll; row < scroll + room; ++row) {
    if (row >= body.size()) {
      lines.emplace_back();
    } else {
      lines.push_back({body[row], is_heading(body, row) ? Line::Look::kBold : Line::Look::kPlain});
    }
  }
  for (std::size_t i = 0; i < note_count; ++i) lines.push_back({said[i], Line::Look::kBold});

  std::vector<std::string> keys{"q quit", "? help", "g group",   "space on/off", "t tree",
                                "s sort", "f set",  "h hitches", "p pause"};
  if (scroll + room < body.size()) {
    keys.insert(keys.begin() + 2, fmt::format("j {} more", body.size() - scroll - room));
  }
  lines.push_back({joined(keys, 0, size.width + 2), Line::Look::kInverse});
  return lines;
}

}  // namespace tickline::cli
