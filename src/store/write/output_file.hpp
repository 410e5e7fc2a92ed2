#pragma once

#include <memory>
#include <string>

#include "model/file.hpp"
#include "store/database.hpp"

namespace tickline::store {

enum class WriteMode {
  kLive,     // Readable while it grows; each commit survives a crash.
  kAtomic,   // Appears under its name only when it is finished.
  kScratch,  // For this process alone: nothing waits for the disk.
};

// A capture's file while it is written: its name, its journal and its one open transaction.
class OutputFile {
 public:
  // Throws if the file exists, unless it is to be replaced.
  OutputFile(const std::string& path, WriteMode mode, bool replace);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  // If it was not finished, a live file keeps its last commit, and any other is removed.
  ~OutputFile();

  Database& database() { return *database_; }
  const std::string& working_path() const { return working_path_; }
  void commit();
  // Commits, and leaves one ordinary file with no journal beside it.
  void finish();

 private:
  void open_database();
  void checkpoint();
  void leave_wal_mode();

  std::string path_;
  std::string working_path_;
  WriteMode mode_;
  bool replace_;
  bool keep_ = false;
  // Closed after the database: closing any descriptor of a file drops the process's locks on it.
  FileDescriptor file_;
  std::int64_t reserved_bytes_ = 0;
  std::unique_ptr<Database> database_;
};

}  // namespace tickline::store
