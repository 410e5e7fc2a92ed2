#include "formats/join/join.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "formats/capture/importer.hpp"
#include "formats/import.hpp"
#include "formats/join/contents.hpp"
#include "formats/join/folders.hpp"
#include "store/read/open_capture.hpp"
#include "store/read/verify.hpp"

namespace tickline::formats {
namespace {

namespace fs = std::filesystem;

struct File {
  std::string path;
  bool may_fail = false;
  std::shared_ptr<KeptContents> kept;  // If it is a pipe.

  std::string name() const { return path == "-" ? "standard input" : path; }
  std::unique_ptr<Input> open() const {
    return kept ? kept->open() : std::make_unique<Input>(path);
  }
};

struct CaptureFile : File {
  std::vector<std::string> sources;
  Nanos duration_ns = 0;
};

// Looks at every file first, so that a bad one stops it early and the largest captures go first.
class Join {
 public:
  Join(Sink& sink, const JoinOptions& options) : sink_(sink), options_(options) {}

  JoinResult run(const std::vector<std::string>& paths) {
    std::vector<File> files = list_files(paths);
    file_count_ = files.size();
    for (std::size_t i = 0; i < files.size(); ++i) {
      options_.progress("looking", static_cast<double>(i) / static_cast<double>(files.size()));
      attempt(files[i], [&] { sort_in(files[i]); });
    }
    copy_captures();
    for (const File& file : trace_files_) attempt(file, [&] { read_trace_once(file); });
    for (std::string& name : traces_.finish(options_.progress)) note_repeated(std::move(name));
    check_overlaps();
    clocks_.settle();
    result_.joined_files = files.size() - unreadable_count_ - result_.repeated_files.size();
    if (result_.joined_files == 0) throw Error("none of the files can be read");
    return result_;
  }

 private:
  std::vector<File> list_files(const std::vector<std::string>& paths) {
    std::vector<File> files;
    for (const std::string& path : paths) {
      std::error_code unknown;
      if (path == "-" || !fs::is_directory(path, unknown)) {
        // A program that is killed as it starts a spool file leaves it empty.
        const bool is_blank_spool = has_spool_name(path) && fs::file_size(path, unknown) == 0;
        files.push_back({path, paths.size() > 1 && (options_.keep_going || is_blank_spool)});
        continue;
      }
      for (std::string& file : files_below(path, [&](const Error& error) { leave_out(error); })) {
        const auto is_it = [&](const auto& other) { return fs::equivalent(file, other, unknown); };
        if (std::ranges::none_of(options_.outputs, is_it)) files.push_back({std::move(file), true});
      }
    }
    if (files.empty()) throw Error(paths.front() + ": the folder holds no files");
    return files;
  }

  // A file's own trouble starts with its name. Any other, as a full disk, ends the join.
  template <typename Work>
  void attempt(const File& file, Work work) {
    try {
      work();
    } catch (const Error& error) {
      if (file_count_ == 1 || !std::string_view(error.what()).starts_with(file.name() + ": "))
        throw;
      if (!file.may_fail) throw UnreadableFile(error.what());
      leave_out(error);
      ++unreadable_count_;
    }
  }

  void leave_out(const Error& error) {
    options_.on_unreadable(error.what());
    sink_.add_warning({"unreadable_file", fmt::format("Left out: {}", error.what()), 1});
  }

  void note_repeated(std::string name) { result_.repeated_files.push_back(std::move(name)); }

  ProgressCallback progress_of_next_file() {
    if (file_count_ == 1) return options_.progress;
    const auto done = static_cast<double>(begun_count_++);
    return [this, done](std::string_view, double share) {
      options_.progress("joining",
                        (done + std::max(share, 0.0)) / static_cast<double>(file_count_));
    };
  }

  void sort_in(File& file) {
    if (file.path != "-" && store::is_sqlite_file(file.path)) return sort_in_capture(file);
    std::unique_ptr<Input> input = file.open();
    const bool is_capture =
        input->peek(store::kSqliteMagic.size()).starts_with(store::kSqliteMagic);
    const bool is_trace = !is_capture && !is_spool(*input);
    if (is_trace && file_count_ == 1) return read_only_trace(*input);
    std::error_code unknown;
    if (file.path == "-" || !fs::is_regular_file(file.path, unknown)) {
      file.kept = std::make_shared<KeptContents>(*input);
    }
    if (is_capture) return sort_in_capture(file);
    if (is_trace) return trace_files_.push_back(file);
    traces_.add_spool(file.name(), [file] { return file.open(); });
  }

  std::unique_ptr<store::Reader> open_capture(const File& file) const {
    if (!file.kept && store::is_sqlite_file(file.path)) {
      return std::make_unique<store::Reader>(file.path);
    }
    const PendingFile unpacked;  // A Reader keeps the file open after this has gone.
    unpack_capture(*file.open(), unpacked, [](std::string_view, double) {});
    return std::make_unique<store::Reader>(unpacked.working_path(), file.name());
  }

  void sort_in_capture(const File& file) {
    const auto reader = open_capture(file);
    // Half a capture could not be taken back.
    reader->with_named_damage([&] { store::verify(*reader); });
    captures_.push_back({file, capture::sources_of(*reader), reader->info().duration_ns});
  }

  // One that holds another has more sources or, as a later copy of a recording, lasts longer.
  void copy_captures() {
    std::vector<const CaptureFile*> chosen;
    chosen.reserve(captures_.size());
    for (const CaptureFile& file : captures_) chosen.push_back(&file);
    std::ranges::stable_sort(chosen, std::greater(), [](const CaptureFile* file) {
      return std::pair(file->sources.size(), file->duration_ns);
    });
    std::erase_if(chosen, [this](const CaptureFile* file) { return !claim_sources(*file); });
    std::sort(chosen.begin(), chosen.end());  // As they were given.
    capture::Importer importer(sink_, clocks_);
    for (const CaptureFile* file : chosen)
      importer.copy(*open_capture(*file), progress_of_next_file());
  }

  bool claim_sources(const CaptureFile& file) {
    for (const std::string& source : file.sources) {
      const auto known = holders_.find(source);
      if (known == holders_.end()) continue;
      overlaps_.emplace_back(&file, known->second);
      return false;
    }
    for (const std::string& source : file.sources) holders_.emplace(source, &file);
    return true;
  }

  // A capture that overlaps another is not copied, so other files must have brought the rest of it.
  void check_overlaps() {
    for (const auto& [file, other] : overlaps_) {
      for (const std::string& source : file->sources) {
        if (!sink_.add_source(source)) continue;
        throw Error(fmt::format(
            "{}: holds some of the same events as {}, and others too, and the two cannot be "
            "separated; give the files that one of them was made from instead",
            file->name(), other->name()));
      }
      note_repeated(file->name());
    }
  }

  void read_trace_once(const File& file) {
    const ProgressCallback progress = progress_of_next_file();
    const std::string identity = IdentifyingSource(*file.open()).identity();
    if (holders_.contains(identity)) return note_repeated(file.name());
    traces_.read(*file.open(), progress);
    sink_.add_source(identity);
    holders_.emplace(identity, &file);
  }

  // Nothing can repeat it, so one pass is enough.
  void read_only_trace(Input& file) {
    auto source = std::make_unique<IdentifyingSource>(file);
    IdentifyingSource& identifying = *source;
    Input input(file.name(), std::move(source), [&] { return file.packed_bytes(); });
    traces_.read(input, [&](std::string_view stage, double share) {
      options_.progress(stage, share < 0 ? file.share_read() : share);
    });
    sink_.add_source(identifying.identity());
  }

  Sink& sink_;
  const JoinOptions& options_;
  record::ClockNetwork clocks_{sink_};
  TraceImport traces_{sink_, clocks_};
  std::vector<CaptureFile> captures_;
  std::vector<File> trace_files_;
  std::unordered_map<std::string, const File*> holders_;  // By source.
  std::vector<std::pair<const CaptureFile*, const File*>> overlaps_;
  std::size_t file_count_ = 0;
  std::size_t begun_count_ = 0;
  std::size_t unreadable_count_ = 0;
  JoinResult result_;
};

}  // namespace

JoinResult join_files(const std::vector<std::string>& paths, Sink& sink,
                      const JoinOptions& options) {
  return Join(sink, options).run(paths);
}

}  // namespace tickline::formats
