#include "store/write/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "model/error.hpp"
#include "store/schema.hpp"

namespace tickline::store {
namespace {

constexpr std::int64_t kPageBytes = 4096;
constexpr int kWaitForReadersMs = 2000;
constexpr int kWaitForReadersStepMs = 20;

[[noreturn]] void refuse_to_replace(const std::string& path) {
  throw Error(path + ": exists already; use --force to replace it");
}

void check_replaceable(const std::string& path, bool replace) {
  struct stat status {};
  if (path == "-" || (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))) {
    throw Error(path + ": is not a regular file, so a capture cannot be written there");
  }
  if (!replace && lstat(path.c_str(), &status) == 0) refuse_to_replace(path);
}

void move_into_place(const std::string& from, const std::string& to, bool replace) {
  if (!replace && renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0)
    return;
  // The file has appeared meanwhile, or its file system lacks that kind of rename.
  check_replaceable(to, replace);
  if (std::rename(from.c_str(), to.c_str()) != 0) throw_system_error(to + ": cannot create");
}

// SQLite would apply an old journal to a new file of the same name.
void remove_journals(const std::string& path) {
  for (const char* suffix : {"-wal", "-shm", "-journal"}) unlink((path + suffix).c_str());
}

}  // namespace

OutputFile::OutputFile(const std::string& path, WriteMode mode, bool replace)
    : path_(path), working_path_(path), mode_(mode), replace_(replace) {
  check_replaceable(path, replace);
  if (mode == WriteMode::kAtomic) working_path_ = fmt::format("{}.{}.partial", path, getpid());
  if (replace || mode == WriteMode::kAtomic) unlink(working_path_.c_str());
  file_ = FileDescriptor(open(working_path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                              mode == WriteMode::kScratch ? 0600 : 0666));
  if (!file_) throw_system_error(path + ": cannot create");
  remove_journals(working_path_);
  try {
    open_database();
  } catch (...) {
    unlink(working_path_.c_str());
    throw;
  }
}

OutputFile::~OutputFile() {
  database_.reset();
  if (keep_) return;
  unlink(working_path_.c_str());
  remove_journals(working_path_);
}

void OutputFile::open_database() {
  database_ = std::make_unique<Database>(working_path_, "", Database::Access::kWrite, path_);
  // A recording mostly appends, and writes its pages out at each commit anyway.
  const int cache_kib = mode_ == WriteMode::kLive ? 2048 : 8192;
  database_->execute(
      fmt::format("PRAGMA page_size = {}; PRAGMA cache_size = -{}; PRAGMA secure_delete = OFF;"
                  "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN",
                  kPageBytes, cache_kib));
  create_schema(*database_);
}

void OutputFile::commit() {
  if (mode_ != WriteMode::kLive) return;
  database_->execute("COMMIT");
  if (keep_) {
    checkpoint();
  } else {
    // The first commit went straight into the file, which from now on is always a whole capture.
    database_->execute(
        "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = NORMAL");
    keep_ = true;
  }
  database_->execute("BEGIN IMMEDIATE");
}

void OutputFile::checkpoint() {
  // A checkpoint that ran out of disk would leave the file torn, so its space is claimed first.
  std::int64_t needed_bytes = 0;
  if (Rows pages = database_->query("PRAGMA page_count"); pages.next()) {
    needed_bytes = pages.integer(0) * kPageBytes;
  }
  if (needed_bytes > reserved_bytes_) {
    if (fallocate(file_.get(), 0, reserved_bytes_, needed_bytes - reserved_bytes_) != 0) {
      if (errno == ENOSPC) throw Error(path_ + ": cannot write: the disk is full");
      if (errno == EFBIG || errno == EDQUOT) throw_system_error(path_ + ": cannot write");
    }
    reserved_bytes_ = needed_bytes;
  }
  database_->execute("PRAGMA wal_checkpoint(PASSIVE)");
}

void OutputFile::leave_wal_mode() {
  sqlite3_db_config(database_->handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
  // This needs the file to itself. If a reader stays, the capture is as good in WAL mode.
  for (int waited_ms = 0; waited_ms < kWaitForReadersMs; waited_ms += kWaitForReadersStepMs) {
    const int status = sqlite3_exec(database_->handle(), "PRAGMA journal_mode = DELETE", nullptr,
                                    nullptr, nullptr);
    if (status == SQLITE_OK) return;
    if (status != SQLITE_BUSY) database_->fail();
    sqlite3_sleep(kWaitForReadersStepMs);
  }
  checkpoint();
}

void OutputFile::finish() {
  database_->execute("COMMIT");
  if (mode_ == WriteMode::kLive) {
    checkpoint();
    leave_wal_mode();
  }
  database_.reset();
  if (mode_ == WriteMode::kAtomic) {
    if (fsync(file_.get()) != 0) throw_system_error(path_ + ": cannot write");
    move_into_place(working_path_, path_, replace_);
    remove_journals(path_);
  }
  keep_ = true;
}

}  // namespace tickline::store
