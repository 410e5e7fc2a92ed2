#include "record/remote/spool_import.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <span>
#include <unordered_map>

#include "model/file.hpp"
#include "record/decode/decoder.hpp"
#include "record/remote/run_reader.hpp"

namespace tickline::record {
namespace {

constexpr std::size_t kHelloReadBytes = 1 << 10;
constexpr std::size_t kReadBytes = 64 << 10;
constexpr std::size_t kDecodedBytes = 256 << 10;

SpoolImport::Read open_file(const std::string& path) {
  auto file = std::make_shared<FileDescriptor>(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!*file) throw_system_error(path);
  return [file, path](char* buffer, std::size_t capacity_bytes) {
    const ssize_t bytes = ::read(file->get(), buffer, capacity_bytes);
    if (bytes < 0) throw_system_error(path);
    return static_cast<std::size_t>(bytes);
  };
}

class SpoolFile {
 public:
  SpoolFile(const SpoolImport::Open& open, std::size_t read_bytes)
      : open_(open), buffer_(read_bytes, '\0') {}

  // Nothing at the end. Throws a StreamError.
  std::optional<StreamPacket> next() {
    for (;;) {
      if (std::optional<StreamPacket> packet = splitter_.next()) return packet;
      const std::size_t bytes = fill();
      if (bytes == 0) return std::nullopt;
      splitter_.add({buffer_.data(), bytes});
    }
  }

  const PacketSplitter& splitter() const { return splitter_; }
  bool is_unreadable() const { return is_unreadable_; }

 private:
  std::size_t fill() {
    try {
      if (!read_) read_ = open_();
      return read_(buffer_.data(), buffer_.size());
    } catch (const Error& error) {
      is_unreadable_ = true;
      throw StreamError(error.what());
    }
  }

  const SpoolImport::Open& open_;
  bool is_unreadable_ = false;
  SpoolImport::Read read_;
  std::string buffer_;
  PacketSplitter splitter_;
};

struct Soundness {
  std::uint64_t sound_bytes = 0;
  bool is_whole = false;
};

Soundness measure(const SpoolImport::Open& open) {
  SpoolFile file(open, kReadBytes);
  bool is_whole = false;
  try {
    while (const std::optional<StreamPacket> packet = file.next())
      is_whole = is_whole || packet->type == kTlPacketEndOfFile;
  } catch (const StreamError&) {
    return {file.splitter().taken_bytes(), false};
  }
  return {file.splitter().taken_bytes(), is_whole};
}

// Reads the files of one run after another.
class Importer {
 public:
  Importer(Sink& sink, ClockNetwork& clocks) : sink_(sink), decoder_(sink, clocks) {}

  void begin_run() { run_.emplace(output_); }

  // Returns false if the sink has it already.
  bool read(const std::string& name, const SpoolImport::Open& open, const std::string& source) {
    if (sink_.add_source(source)) {
      const bool is_whole = read_new(name, open);
      if (is_whole) sink_.add_source(source + ":whole");
      last_whole_file_ = is_whole ? name : "";
      return true;
    }
    last_whole_file_.clear();
    if (run_) run_->pass_over_part();
    if (measure(open).is_whole && sink_.add_source(source + ":whole")) {
      warn("spool_cut_short",
           fmt::format("{} was left out, since a capture has a shorter copy of it", name));
    }
    return false;
  }

  void end_run() {
    if (run_ && !run_->has_ended() && !run_->is_saved_from_ring() && !last_whole_file_.empty()) {
      warn(
          "later_events_elsewhere",
          fmt::format("the program that wrote {} ran on, and its later events did not come with it",
                      last_whole_file_));
    }
    if (run_) run_->cut();
    decode();
  }

  void warn(std::string code, std::string message) {
    sink_.add_warning({std::move(code), std::move(message), 1});
  }

 private:
  // Returns whether the file was whole.
  bool read_new(const std::string& name, const SpoolImport::Open& open) {
    SpoolFile file(open, kReadBytes);
    bool is_whole = false;
    try {
      for (bool is_first = true; const auto packet = file.next(); is_first = false) {
        if (is_first && run_) run_->begin_part(StreamHello(*packet));
        if (run_) run_->read(*packet);
        is_whole = is_whole || packet->type == kTlPacketEndOfFile;
        if (output_.batch.size_bytes() >= kDecodedBytes) decode();
      }
    } catch (const StreamError& error) {
      warn("damaged_spool", fmt::format("{}: the rest was left out after byte {}: {}", name,
                                        file.splitter().taken_bytes(), error.what()));
      sink_.mark_incomplete();
      return false;
    }
    if (is_whole) return true;
    // A program is hardly ever killed in the middle of a write.
    if (file.splitter().waiting_bytes() != 0) sink_.mark_incomplete();
    warn("spool_cut_short",
         fmt::format("{} lacks its end, so its last events may be missing: its program was killed "
                     "or still runs, or the copy is cut off",
                     name));
    return false;
  }

  void decode() {
    decoder_.decode(output_.batch);
    output_.batch.words().clear();
  }

  Sink& sink_;
  Decoder decoder_;
  RunOutput output_;
  std::optional<RunReader> run_;
  std::string last_whole_file_;  // Empty if the last one has another warning, or was left out.
};

}  // namespace

bool is_spool(std::string_view first_bytes) {
  static_assert(kSpoolSniffBytes == kTlStreamMagicBytes);
  return first_bytes.starts_with(TL_STREAM_MAGIC);
}

void SpoolImport::add(const std::string& path) {
  add(path, [path] { return open_file(path); });
}

void SpoolImport::add(std::string name, Open open) {
  SpoolFile file(open, kHelloReadBytes);
  std::optional<StreamPacket> packet;
  try {
    packet = file.next();
  } catch (const StreamError&) {
    if (file.is_unreadable() && file.splitter().taken_bytes() == 0) throw;
    // With the right magic it is one damaged upload, which must not keep out all the others.
    if (file.splitter().taken_bytes() == 0) throw Error(name + ": not a spool file");
  }
  if (!packet) return headless_.push_back(std::move(name));
  try {
    const StreamHello hello(*packet);
    files_.push_back({std::move(name), std::move(open), hello.run, hello.part});
  } catch (const StreamError& error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
  }
}

std::vector<std::string> SpoolImport::read(
    Sink& sink, ClockNetwork& clocks,
    const std::function<void(std::size_t done, std::size_t total)>& on_file) {
  // Runs stay in the order in which they were first given.
  std::unordered_map<std::uint64_t, std::size_t> ranks;
  for (const File& file : files_) ranks.try_emplace(file.run, ranks.size());
  const auto key = [&](const File& file) { return std::pair(ranks.at(file.run), file.number); };
  std::ranges::stable_sort(files_, {}, key);

  std::vector<std::string> copies;
  Importer importer(sink, clocks);
  for (const std::string& name : headless_) {
    importer.warn("damaged_spool", name + " was left out: its header is cut off or damaged");
    sink.mark_incomplete();
  }
  for (auto first = files_.begin(); first != files_.end();) {
    const auto last = std::ranges::upper_bound(first, files_.end(), key(*first), {}, key);
    const File* longest = &*first;
    std::uint64_t longest_bytes = 0;
    for (auto copy = first; last - first > 1 && copy != last; ++copy) {
      const std::uint64_t bytes = measure(copy->open).sound_bytes;
      if (bytes > longest_bytes) std::tie(longest, longest_bytes) = std::pair(&*copy, bytes);
    }
    if (first == files_.begin() || first[-1].run != first->run) importer.begin_run();
    const bool is_new = importer.read(longest->name, longest->open,
                                      fmt::format("spool:{:016x}:{}", first->run, first->number));
    for (auto copy = first; copy != last; ++copy) {
      if (!is_new || &*copy != longest) copies.push_back(copy->name);
    }
    if (last == files_.end() || last->run != first->run) importer.end_run();
    first = last;
    if (on_file) on_file(first - files_.begin(), files_.size());
  }
  return copies;
}

}  // namespace tickline::record
