#include "cli/top/top_screen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "record/control/control_socket.hpp"

namespace tickline::cli {
namespace {

using namespace std::chrono_literals;
using analysis::TableOrder;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kHitchesShown = 20;
constexpr std::size_t kMaxZoneRows = 1000;
// By TableOrder.
constexpr std::array kOrders{"inclusive", "exclusive", "maximum", "calls", "name", "group"};

}  // namespace

TopScreen::TopScreen(const Arguments& arguments)
    : request_(arguments, reports::kTopFrames),
      asked_range_(request_.window.filter.range),
      log_(arguments),
      capture_(arguments.text("file").value_or("")),
      page_{std::filesystem::path(capture_.name()).filename()} {
  if (!arguments.has("limit")) request_.max_zones = kMaxZoneRows;
}

void TopScreen::run() {
  // Where nothing more will come, a mistake in the options is an error like any other.
  capture_.read([this](store::Reader& reader) {
    if (!capture_.is_over()) return;
    read_groups(reader.catalog());
    request_.selection.resolve(reader.catalog());
    request_.window.resolve(reader);
  });
  FullScreen screen;
  std::size_t width = 0;
  Clock::time_point next_look;
  for (;;) {
    const FullScreen::Size size = FullScreen::size();
    const bool is_due = Clock::now() >= next_look;
    // Hitches wait for one more look, which a quiet capture must get too.
    const bool awaits_hitches = view_ == View::kHitches && !capture_.is_over();
    if (is_stale_ || size.width != width ||
        (is_due && (awaits_hitches || capture_.has_changed()))) {
      width = size.width;
      refresh(width);
      next_look = Clock::now() + 400ms;
    }
    screen.draw(page_.lay_out(size));
    for (const int pressed : FullScreen::read_keys(100ms)) {
      if (!press(pressed)) return;
    }
  }
}

bool TopScreen::press(int pressed) {
  page_.reply.clear();
  if (scroll(pressed)) return true;
  analysis::TableQuery& query = request_.query;
  switch (pressed) {
    case 'q':
      return false;
    case key::kRight:
    case '\t':
    case 'g':
      choose_group(1);
      break;
    case key::kLeft:
    case 'G':
      choose_group(-1);
      break;
    case 'a':
      request_.groups.clear();
      break;
    case ' ':
      toggle_group();
      break;
    case 't':
      query.as_tree = !query.as_tree;
      show(View::kTable);
      break;
    case '+':
      if (query.max_depth != SIZE_MAX) ++query.max_depth;
      break;
    case '-':
      query.max_depth =
          query.max_depth == SIZE_MAX ? 4 : std::max<std::size_t>(query.max_depth - 1, 1);
      break;
    case 's':
      query.order = static_cast<TableOrder>((raw(query.order) + 1) % kOrders.size());
      break;
    case 'i':
    case 'e':
    case 'c':
    case 'n': {
      const auto* order =
          std::ranges::find_if(kOrders, [&](const char* word) { return *word == pressed; });
      query.order = static_cast<TableOrder>(order - kOrders.begin());
      break;
    }
    case 'f':
      choose_next_set();
      break;
    case 'p':
      toggle_pause();
      break;
    case 'h':
      show(view_ == View::kHitches ? View::kTable : View::kHitches);
      break;
    case '?':
      show(view_ == View::kHelp ? View::kTable : View::kHelp);
      break;
    case key::kEscape:
      show(View::kTable);
      break;
    default:
      return true;
  }
  is_stale_ = true;
  return true;
}

bool TopScreen::scroll(int pressed) {
  const std::size_t page_rows = FullScreen::size().height / 2;
  std::size_t& row = page_.scroll;
  if (pressed == key::kDown || pressed == 'j' || pressed == key::kPageDown) {
    row += pressed == key::kPageDown ? page_rows : 1;
  } else if (pressed == key::kUp || pressed == 'k' || pressed == key::kPageUp) {
    row -= std::min(row, pressed == key::kPageUp ? page_rows : 1);
  } else if (pressed == key::kHome || pressed == key::kEnd) {
    row = pressed == key::kHome ? 0 : page_.body.size();
  } else {
    return false;
  }
  return true;
}

void TopScreen::show(View view) {
  view_ = view;
  page_.scroll = 0;
}

void TopScreen::choose_group(std::ptrdiff_t step) {
  const std::vector<Group>& groups = page_.groups;
  if (groups.empty()) page_.reply = "The capture has no groups.";
  // The place after the last group is that of all.
  const auto chosen = std::ranges::find_if(groups, [this](const Group& group) {
    return std::ranges::count(request_.groups, group.name) != 0;
  });
  const std::ptrdiff_t places = std::ssize(groups) + 1;
  const std::ptrdiff_t next = (chosen - groups.begin() + step + places) % places;
  request_.groups.clear();
  if (next < std::ssize(groups)) request_.groups.push_back(groups[next].name);
  show(View::kTable);
}

void TopScreen::toggle_group() {
  using Setting = record::GroupRule::Setting;
  const auto group = request_.groups.size() == 1
                         ? std::ranges::find(page_.groups, request_.groups[0], &Group::name)
                         : page_.groups.end();
  if (group == page_.groups.end()) {
    page_.reply = "Choose one group first, with g.";
    return;
  }
  try {
    record::switch_group(capture_.path(),
                         {group->is_enabled ? Setting::kOff : Setting::kOn, group->name});
    page_.reply = fmt::format("Switched {} {}.", group->name, group->is_enabled ? "off" : "on");
  } catch (const Error& error) {
    page_.reply = error.what();
  }
}

void TopScreen::choose_next_set() {
  if (!shown_set_ || set_count_ < 2) {
    page_.reply = "The capture has no other frame set.";
    return;
  }
  shown_set_ = request_.window.set = static_cast<FrameSetId>((raw(*shown_set_) + 1) % set_count_);
  restart_hitches();
}

// The frames stay, and every key still works on them.
void TopScreen::toggle_pause() {
  page_.is_paused = !page_.is_paused && last_frame_ns_;
  request_.window.filter.range = asked_range_;
  if (page_.is_paused) request_.window.filter.range.to_ns = saturating_add(*last_frame_ns_, 1);
}

void TopScreen::restart_hitches() {
  log_.restart(request_.window.set);
  hitch_entries_.clear();
}

void TopScreen::refresh(std::size_t width) {
  is_stale_ = false;
  try {
    capture_.read([&](store::Reader& reader) {
      if (recordings_ != capture_.recordings()) {
        recordings_ = capture_.recordings();
        restart_hitches();
        if (page_.is_paused) toggle_pause();
      }
      page_.notes.clear();
      read_groups(reader.catalog());
      if (view_ == View::kTable) read_table(reader, width);
      if (view_ == View::kHitches) read_hitches(reader, width);
    });
  } catch (const Error& error) {
    // A group, a thread or a set may be yet to come.
    page_.body.clear();
    page_.notes = {error.what()};
  }
  if (view_ == View::kHelp) {
    page_.frames.clear();
    page_.set_body(kTopHelp);
  }
  page_.state = capture_.state();
  page_.mode = mode_text();
  page_.chosen_groups = request_.groups;
}

void TopScreen::read_groups(const store::Catalog& catalog) {
  const std::vector<analysis::GroupSummary> groups = analysis::list_groups(catalog);
  page_.groups.assign(groups.begin(), groups.end());
  set_count_ = catalog.frame_sets.size();
  const analysis::GroupFilter filter(catalog, request_.groups);
  request_.groups.assign(filter.names().begin(), filter.names().end());
}

void TopScreen::read_table(store::Reader& reader, std::size_t width) {
  const reports::TableAnswer answer = reports::answer_table(reader, request_);
  shown_set_ = answer.window.set;
  if (!answer.window.frames.empty()) last_frame_ns_ = answer.window.frames.back().start_ns;
  page_.frames = reports::window_text(reader.catalog(), answer.window);
  page_.set_body(reports::table_text(reader.catalog(), answer, width));
  for (const Warning& warning : answer.warnings) {
    if (!capture_.is_over() && is_due_to_recording(warning)) continue;
    page_.notes.push_back("warning: " + warning.message);
  }
}

void TopScreen::read_hitches(store::Reader& reader, std::size_t width) {
  std::deque<analysis::LiveHitch> newest;
  log_.advance(reader, capture_.is_over(), [&](const analysis::LiveHitch& hitch) {
    newest.push_back(hitch);
    if (newest.size() > kHitchesShown) newest.pop_front();
  });
  for (const analysis::LiveHitch& hitch : newest) {
    hitch_entries_.push_front(log_.entry(reader, hitch, {.width = width}));
  }
  hitch_entries_.resize(std::min(hitch_entries_.size(), kHitchesShown));
  std::string text = log_.totals({});
  const std::size_t first_line_end = text.find('\n');
  page_.frames = text.substr(0, first_line_end);
  text = text.substr(first_line_end + 1) + "\n";
  for (const std::string& entry : hitch_entries_) text += entry;
  page_.set_body(text);
}

std::string TopScreen::mode_text() const {
  if (view_ == View::kHelp) return "help";
  if (view_ == View::kHitches) return "the newest hitches";
  const analysis::TableQuery& query = request_.query;
  const std::string shape = !query.as_tree ? "flat"
                            : query.max_depth == SIZE_MAX
                                ? "tree"
                                : fmt::format("tree of depth {}", query.max_depth);
  return fmt::format("{}, by {}", shape, kOrders.at(raw(query.order)));
}

}  // namespace tickline::cli
