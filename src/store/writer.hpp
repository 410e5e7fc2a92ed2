#pragma once

#include <memory>
#include <string>

#include "model/file.hpp"
#include "model/sink.hpp"
#include "store/capture_info.hpp"
#include "store/database.hpp"
#include "store/write/tuning.hpp"

namespace tickline::store {

enum class WriteMode {
  kLive,     // Appears with its first commit, and is readable while it grows.
  kAtomic,   // Appears under its name only when it is finished.
  kScratch,  // For this process alone: nothing waits for the disk. It may exist, if empty.
};

struct WriterOptions {
  WriteMode mode = WriteMode::kLive;
  bool replace = false;
  Tuning tuning;
};

// The Sink that makes a capture. Until finish(), the capture says that it is incomplete.
class Writer : public Sink {
 public:
  // Throws if the file cannot be created, or exists and is not to be replaced.
  static std::unique_ptr<Writer> create(const std::string& path, const WriterOptions& options = {});

  // Writes the rest and closes the file. Of the other calls only info() may follow.
  virtual void finish() = 0;
  // Where the file is until then.
  virtual const std::string& working_path() const = 0;
  // Exact after commit() or finish().
  virtual const CaptureInfo& info() const = 0;
};

}  // namespace tickline::store
