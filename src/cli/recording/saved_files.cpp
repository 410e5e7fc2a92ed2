#include "cli/recording/saved_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <utility>

#include "cli/recording/record_output.hpp"
#include "reports/text/units.hpp"

namespace tickline::cli {
namespace {

using reports::format_count;

std::string random_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

bool exists(const std::string& path) {
  std::error_code unknown;
  return std::filesystem::exists(path, unknown);
}

// Of equals the earlier stays, so that a storm of triggers writes no more. But somebody waits for
// the file of a signal or a crash.
bool displaces(const Trigger& newer, const Trigger& older) {
  const bool is_awaited = newer.kind == TriggerKind::kSignal || newer.kind == TriggerKind::kCrash;
  return is_awaited ? !is_worse(older, newer) : is_worse(newer, older);
}

}  // namespace

SavedFiles::SavedFiles(std::string path, bool replace, std::size_t max_files)
    : path_(std::move(path)), replace_(replace), max_files_(max_files), recording_id_(random_id()) {
  store::Writer::create(path_, {store::WriteMode::kAtomic, replace_});  // It leaves nothing.
}

void SavedFiles::save(record::Stretch& stretch) {
  try {
    save_or_throw(stretch);
  } catch (const std::exception& error) {
    has_failed_ = true;
    note(fmt::format("{}; nothing was saved for {}", error.what(),
                     reason_of(stretch.triggers.front())));
  }
}

void SavedFiles::save_or_throw(record::Stretch& stretch) {
  const Trigger& worst = stretch.triggers.front();
  std::erase_if(files_, [](const File& file) { return !exists(file.path); });
  const auto displaced = files_.size() < max_files_
                             ? files_.end()
                             : std::ranges::max_element(files_, is_worse, &File::worst);
  const bool is_full = displaced != files_.end();
  if (is_full && !displaces(worst, displaced->worst)) {
    ++left_out_;
    return;
  }
  // The output's own name always holds a capture.
  const bool takes_over = is_full && displaced->path == path_;
  const bool is_first = saves_ == 0 && (replace_ || !exists(path_));
  const std::string path = is_first || takes_over ? path_ : next_numbered_path(path_, last_number_);

  const auto writer = store::Writer::create(path, {store::WriteMode::kAtomic, path == path_});
  const std::string source = fmt::format("{}{}:{}", kFlightSource, recording_id_, saves_);
  writer->add_source(source);
  writer->add_source(source + ":whole");
  write_stretch(stretch, *writer);
  writer->commit();
  if (const std::int64_t count = writer->info().unfinished_zones; count != 0) {
    writer->add_warning({"unfinished_zones",
                         "Zones that reach beyond the saved stretch, or never ended, stay out of "
                         "the statistics",
                         count});
  }
  writer->finish();
  ++saves_;

  const auto others = std::ssize(stretch.triggers) - 1;
  note(fmt::format(
      "saved {} ({}{}): {}{}", path, reports::format_duration(writer->info().duration_ns),
      is_full ? ", in place of " + (takes_over ? "a milder one" : displaced->path) : "",
      reason_of(worst),
      others > 0 ? ", and " + format_count(others, "more trigger", "more triggers") : ""));
  for (const Warning& warning : stretch.warnings) {
    if (warning.code == "stretch_shortened") note(path + ": " + warning.message);
  }
  if (const std::int64_t dropped = writer->info().dropped_events; dropped != 0)
    note(fmt::format("{}: {} dropped", path, format_count(dropped, "event was", "events were")));
  if (is_full) {
    std::error_code gone;
    if (!takes_over) std::filesystem::remove(displaced->path, gone);
    files_.erase(displaced);
    ++left_out_;
  }
  files_.push_back({path, worst});
}

void SavedFiles::write_empty_capture(const std::vector<Warning>& warnings) const {
  const auto writer = store::Writer::create(path_, {store::WriteMode::kAtomic, replace_});
  for (const Warning& warning : warnings) writer->add_warning(warning);
  writer->finish();
}

std::string SavedFiles::summary(std::int64_t given_up) const {
  if (files_.empty()) return "no file was kept";
  std::string line = "kept " + format_count(std::ssize(files_), "file", "files");
  if (left_out_ + given_up != 0) {
    line += fmt::format(" and left out {}, past --keep-files",
                        format_count(left_out_ + given_up, "milder one", "milder ones"));
  }
  const std::string& worst = std::ranges::min_element(files_, is_worse, &File::worst)->path;
  return fmt::format("{}; `tickline why {}` explains {}", line, worst,
                     files_.size() > 1 ? "the worst" : "it");
}

void SavedFiles::note(std::string line) {
  const std::lock_guard lock(notes_mutex_);
  notes_.push_back(std::move(line));
}

std::vector<std::string> SavedFiles::take_notes() {
  const std::lock_guard lock(notes_mutex_);
  return std::exchange(notes_, {});
}

}  // namespace tickline::cli
