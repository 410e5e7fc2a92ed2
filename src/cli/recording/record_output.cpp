#include "cli/recording/record_output.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include "model/error.hpp"

namespace tickline::cli {
namespace {

namespace fs = std::filesystem;

std::string part_path(const fs::path& path, std::int64_t number) {
  return fs::path(path).replace_extension(
      fmt::format("{:04}{}", number, path.extension().string()));
}

// Numbers go on from those of an earlier recording, so no part is ever replaced.
std::int64_t highest_number(const fs::path& path) {
  const std::string prefix = path.stem().string() + ".";
  std::int64_t highest = 0;
  std::error_code unknown;
  for (const auto& entry : fs::directory_iterator(fs::absolute(path).parent_path(), unknown)) {
    const std::string name = entry.path().filename();
    std::int32_t number = 0;
    if (!name.starts_with(prefix)) continue;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
    if (name == part_path(path.filename(), number))
      highest = std::max<std::int64_t>(highest, number);
  }
  return highest;
}

}  // namespace

std::string next_numbered_path(const std::string& path, std::int64_t& last_number) {
  last_number = std::max(last_number, highest_number(path)) + 1;
  return part_path(path, last_number);
}

RecordOutput::RecordOutput(std::string path, bool replace, Rotation rotation)
    : path_(std::move(path)),
      rotation_(rotation),
      writer_(store::Writer::create(path_, {store::WriteMode::kLive, replace})) {
  if (!rotation_.is_on()) return;
  rotating_.emplace(*writer_,
                    record::RotatingSink::Parts{[this] { return is_due(); },
                                                [this]() -> Sink& { return next_part(); }});
}

Sink& RecordOutput::sink() {
  if (rotating_) return *rotating_;
  return *writer_;
}

bool RecordOutput::is_due() const {
  if (rotation_.period_ns &&
      SteadyClock::now() - part_start_ >= std::chrono::nanoseconds(*rotation_.period_ns)) {
    return true;
  }
  std::error_code unknown;
  return rotation_.size_bytes && static_cast<std::int64_t>(fs::file_size(
                                     writer_->working_path(), unknown)) >= *rotation_.size_bytes;
}

Sink& RecordOutput::next_part() {
  writer_->finish();
  earlier_dropped_events_ += writer_->info().dropped_events;
  const std::string finished = next_numbered_path(path_, last_number_);
  if (std::rename(path_.c_str(), finished.c_str()) != 0)
    throw_system_error(fmt::format("cannot rename {} to {}", path_, finished));
  earlier_parts_.push_back(finished);
  part_start_ = SteadyClock::now();
  writer_ = store::Writer::create(path_, {store::WriteMode::kLive, false});
  return *writer_;
}

}  // namespace tickline::cli
