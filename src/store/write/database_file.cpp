#include "store/write/database_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/error.hpp"
#include "store/schema.hpp"

namespace tickline::store {
namespace {

constexpr std::int64_t kPageBytes = 4096;
constexpr int kWaitForReadersMs = 2000;
constexpr int kWaitForReadersStepMs = 20;

void check_replaceable(const std::string& path, bool replace) {
  struct stat status {};
  if (path == "-" || (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))) {
    throw Error(path + ": is not a regular file, so a capture cannot be written there");
  }
  if (!replace) refuse_if_present(path, path);
}

}  // namespace

void remove_journals(const std::string& path) {
  for (const char* suffix : {"-wal", "-shm", "-journal"}) unlink((path + suffix).c_str());
}

DatabaseFile::DatabaseFile(const std::string& path, WriteMode mode, bool replace)
    : path_(path), working_path_(path), mode_(mode), replace_(replace) {
  if (mode == WriteMode::kScratch) {
    create_scratch_file();
  } else {
    check_replaceable(path, replace);
    working_path_ = file_.emplace(path, path).working_path();
  }
  try {
    open_database();
    database().execute(fmt::format("PRAGMA page_size = {}; BEGIN", kPageBytes));
    create_schema(database());
  } catch (...) {
    if (mode == WriteMode::kScratch) unlink(path_.c_str());
    throw;
  }
}

DatabaseFile::~DatabaseFile() {
  if (mode_ == WriteMode::kScratch && !is_finished_) unlink(path_.c_str());
}

void DatabaseFile::create_scratch_file() const {
  struct stat status {};
  if (stat(path_.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0) return;
  check_replaceable(path_, replace_);
  unlink(path_.c_str());
  remove_journals(path_);
  const FileDescriptor file(open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw_system_error(path_ + ": cannot create");
}

void DatabaseFile::open_database() {
  database_.emplace(working_path_, "", Database::Access::kWrite,
                    is_unnamed_file(path_) ? temporary_folder() : path_);
  // A recording mostly appends, and writes its pages out at each commit anyway.
  const int cache_kib = mode_ == WriteMode::kLive ? 2048 : 8192;
  database().execute(
      fmt::format("PRAGMA cache_size = -{}; PRAGMA secure_delete = OFF;"
                  "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF",
                  cache_kib));
}

void DatabaseFile::publish() {
  database_.reset();
  check_replaceable(path_, replace_);
  remove_journals(path_);
  file_.value().publish(replace_);
  working_path_ = path_;
}

// A log lies beside its database, so only a file with a name can have one.
void DatabaseFile::go_live() {
  publish();
  open_database();
  database().execute(
      "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = NORMAL");
  checkpoints_.emplace(database(), file_.value().descriptor());
}

void DatabaseFile::commit() {
  if (mode_ != WriteMode::kLive) return;
  if (checkpoints_) {
    checkpoints_->commit();
  } else {
    database().execute("COMMIT");
    go_live();
  }
  database().execute("BEGIN IMMEDIATE");
}

void DatabaseFile::leave_wal_mode() {
  sqlite3* handle = database().handle();
  sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
  // This needs the file to itself. If a reader stays, the capture is as good in WAL mode.
  for (int waited_ms = 0; waited_ms < kWaitForReadersMs; waited_ms += kWaitForReadersStepMs) {
    // Any other mode would write a journal for this, and a kill would leave that to readers, who
    // may not roll it back.
    const int status = sqlite3_exec(handle, "PRAGMA journal_mode = OFF", nullptr, nullptr, nullptr);
    if (status == SQLITE_OK) return;
    if (status != SQLITE_BUSY) database().fail();
    sqlite3_sleep(kWaitForReadersStepMs);
  }
  checkpoints_.value().run();
}

void DatabaseFile::finish() {
  if (checkpoints_) {
    checkpoints_->commit();
    leave_wal_mode();
    checkpoints_.reset();
  } else {
    database().execute("COMMIT");
    if (file_) {
      file_->wait_for_disk();
      publish();
    }
  }
  database_.reset();
  is_finished_ = true;
}

}  // namespace tickline::store
