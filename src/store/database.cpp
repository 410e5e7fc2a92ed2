#include "store/database.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/pending_file.hpp"
#include "store/sqlite_api.hpp"
#include "store/unnamed_files.hpp"

namespace tickline::store {
namespace {

constexpr int kBusyTimeoutMs = 5000;

std::string file_uri(std::string_view path, std::string_view options) {
  std::string uri = path.starts_with('/') ? "file://" : "file:./";
  for (const char character : path) {
    if (character == '%' || character == '?' || character == '#') {
      uri += fmt::format("%{:02x}", character);
    } else {
      uri += character;
    }
  }
  return fmt::format("{}?{}", uri, options);
}

// SQLite has its own way to choose one, and passes over a TMPDIR that it cannot write to.
std::string temporary_folder_of(sqlite3* handle) {
  char* name = nullptr;
  sqlite3_file_control(handle, nullptr, SQLITE_FCNTL_TEMPFILENAME, static_cast<void*>(&name));
  const std::unique_ptr<char, void (*)(void*)> owned(name, sqlite3_free);
  const std::string_view path = name != nullptr ? name : "";
  return path.empty() ? temporary_folder() : std::string(path.substr(0, path.rfind('/')));
}

}  // namespace

Rows::Rows(Rows&& other) noexcept
    : database_(other.database_),
      statement_(std::exchange(other.statement_, nullptr)),
      home_(other.home_),
      bound_(other.bound_) {}

Rows::~Rows() {
  if (statement_ == nullptr) return;
  sqlite3_reset(statement_);
  sqlite3_finalize(std::exchange(*home_, statement_));
}

bool Rows::next() {
  errno = 0;
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.fail();
  return status == SQLITE_ROW;
}

bool Rows::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Rows::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

double Rows::real(int column) const {
  return sqlite3_column_double(statement_, column);
}

std::string_view Rows::text(int column) const {
  const auto* characters = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  if (characters == nullptr) return "";
  return {characters, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

std::span<const std::uint8_t> Rows::blob(int column) const {
  const auto* bytes = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_, column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

void Rows::bind(std::int64_t value) {
  sqlite3_bind_int64(statement_, ++bound_, value);
}

void Rows::bind(double value) {
  sqlite3_bind_double(statement_, ++bound_, value);
}

void Rows::bind(std::string_view value) {
  // A null pointer would bind NULL.
  const char* characters = value.empty() ? "" : value.data();
  if (sqlite3_bind_text64(statement_, ++bound_, characters, value.size(), SQLITE_STATIC,
                          SQLITE_UTF8) != SQLITE_OK) {
    database_.fail();
  }
}

void Rows::bind(std::span<const std::uint8_t> value) {
  if (sqlite3_bind_blob64(statement_, ++bound_, value.data(), value.size(), SQLITE_STATIC) !=
      SQLITE_OK) {
    database_.fail();
  }
}

void Rows::bind(std::nullopt_t) {
  sqlite3_bind_null(statement_, ++bound_);
}

Database::Database(const std::string& path, std::string_view uri_options, Access access,
                   std::string name)
    : access_(access), name_(std::move(name)) {
  const int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
                    (access == Access::kRead ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
  const int status = sqlite3_open_v2(file_uri(path, uri_options).c_str(), &handle_, flags,
                                     is_unnamed_file(path) ? vfs_of_unnamed_files() : nullptr);
  if (status != SQLITE_OK) {
    sqlite3_close(handle_);
    throw Error(fmt::format("{}: {}", name_, sqlite3_errstr(status)));
  }
  sqlite3_busy_timeout(handle_, kBusyTimeoutMs);
  // Checkpoints are the writer's own business: one that ran out of disk would tear the file.
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
}

Database::Database(sqlite3* borrowed, std::string name)
    : handle_(borrowed), owns_handle_(false), access_(Access::kRead), name_(std::move(name)) {}

Database::~Database() {
  for (const auto& [sql, statement] : idle_statements_) sqlite3_finalize(statement);
  if (owns_handle_) sqlite3_close(handle_);
}

Rows Database::prepare(const char* sql) {
  sqlite3_stmt*& home = idle_statements_[sql];
  sqlite3_stmt* statement = std::exchange(home, nullptr);
  if (statement == nullptr &&
      sqlite3_prepare_v2(handle_, sql, -1, &statement, nullptr) != SQLITE_OK) {
    fail();
  }
  return {*this, statement, &home};
}

void Database::execute(const std::string& script) {
  errno = 0;
  if (sqlite3_exec(handle_, script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

void Database::read_data(const char* table, std::int64_t row, std::int64_t offset,
                         std::span<std::uint8_t> into) {
  if (offset < 0 || offset > INT32_MAX || into.size() > INT32_MAX) {
    fail_damaged("a block lies outside its row");
  }
  sqlite3_blob* blob = nullptr;
  if (sqlite3_blob_open(handle_, "main", table, "data", row, 0, &blob) != SQLITE_OK) fail();
  const int status =
      sqlite3_blob_read(blob, into.data(), static_cast<int>(into.size()), static_cast<int>(offset));
  sqlite3_blob_close(blob);
  if (status != SQLITE_OK) fail_damaged("a block cannot be read");
}

void Database::fail() const {
  const int last_errno = errno;
  const int code = sqlite3_errcode(handle_);
  std::string cause = sqlite3_errmsg(handle_);
  if (code == SQLITE_FULL) {
    cause = "the disk is full";
  } else if (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) {
    const int number = last_errno != 0 ? last_errno : sqlite3_system_errno(handle_);
    if (number == ENOSPC) cause = "the disk is full";
    if (number != ENOSPC && number != 0) cause = std::generic_category().message(number);
  } else if (access_ == Access::kRead &&
             (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)) {
    fail_damaged(cause);
  }
  // A reader writes only what it sorts or sets aside.
  if (access_ == Access::kRead &&
      (code == SQLITE_FULL || sqlite3_extended_errcode(handle_) == SQLITE_IOERR_WRITE)) {
    throw Error(fmt::format("{}: cannot write to the temporary folder {} (see TMPDIR): {}", name_,
                            temporary_folder_of(handle_), cause));
  }
  throw Error(
      fmt::format("{}: cannot {}: {}", name_, access_ == Access::kRead ? "read" : "write", cause));
}

void Database::fail_damaged(std::string_view cause) const {
  throw Error(fmt::format("{}: the capture is damaged: {}", name_, cause));
}

}  // namespace tickline::store
