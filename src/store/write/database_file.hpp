#pragma once

#include <optional>
#include <string>

#include "model/pending_file.hpp"
#include "store/database.hpp"
#include "store/write/checkpoints.hpp"
#include "store/writer.hpp"

namespace tickline::store {

// SQLite would apply an old journal to a new file of the same name, so call this just before.
void remove_journals(const std::string& path);

// A capture's file while it is written: its name, its journal and its one open transaction.
class DatabaseFile {
 public:
  // Throws if the file exists, unless it is to be replaced.
  DatabaseFile(const std::string& path, WriteMode mode, bool replace);
  DatabaseFile(const DatabaseFile&) = delete;
  DatabaseFile& operator=(const DatabaseFile&) = delete;
  // If it was not finished, a live file keeps its last commit, and any other is removed.
  ~DatabaseFile();

  Database& database() { return database_.value(); }
  const std::string& working_path() const { return working_path_; }
  void commit();
  // Commits, and leaves one ordinary file with no journal beside it.
  void finish();

 private:
  void create_scratch_file() const;
  void open_database();
  void publish();
  void go_live();
  void leave_wal_mode();

  std::string path_;
  std::string working_path_;
  WriteMode mode_;
  bool replace_;
  bool is_finished_ = false;
  // Closed after the database: closing any descriptor of a file drops the process's locks on it.
  std::optional<PendingFile> file_;
  std::optional<Database> database_;        // Opened anew in the same place, so references last.
  std::optional<Checkpoints> checkpoints_;  // Once it is live.
};

}  // namespace tickline::store
