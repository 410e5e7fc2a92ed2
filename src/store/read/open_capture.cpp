#include "store/read/open_capture.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "model/error.hpp"
#include "model/pending_file.hpp"
#include "store/schema.hpp"
#include "store/sqlite_api.hpp"

namespace tickline::store {
namespace {

// The start of an SQLite file.
struct Header {
  std::array<std::uint8_t, 100> bytes{};

  std::uint32_t number_at(std::size_t offset) const {
    std::uint32_t number = 0;
    for (std::size_t i = 0; i < 4; ++i) number = number << 8 | bytes.at(offset + i);
    return number;
  }
  bool has_magic() const {
    return std::memcmp(bytes.data(), kSqliteMagic.data(), kSqliteMagic.size()) == 0;
  }
  bool in_wal_mode() const { return bytes[18] == 2; }
  std::int64_t file_bytes() const { return std::int64_t{number_at(28)} * (number_at(16) >> 16); }
  std::uint32_t user_version() const { return number_at(60); }
  std::uint32_t application_id() const { return number_at(68); }
};

// Goes through SQLite, because closing a descriptor of our own would drop the locks that other
// connections of this process hold on the file.
Header read_header(const std::string& path, const std::string& name) {
  const Database probe(path, "immutable=1", Database::Access::kRead, name);
  sqlite3_file* file = nullptr;
  sqlite3_file_control(probe.handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file);
  Header header;
  const int status = file->pMethods->xRead(file, header.bytes.data(), sizeof header.bytes, 0);
  if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ) {
    throw Error(fmt::format("{}: cannot read: {}", name, sqlite3_errstr(status)));
  }
  return header;
}

bool exists(const std::string& path) {
  return access(path.c_str(), F_OK) == 0;
}

// A writer that is killed while it syncs a new log leaves the header alone, and SQLite cannot open
// that with a read-only index. A living writer adds a page at once.
bool stays_a_bare_header(const std::string& log) {
  constexpr off_t kLogHeaderBytes = 32;
  constexpr int kPatienceSeconds = 2;
  for (int tries = 0; tries < kPatienceSeconds * 100; ++tries) {
    struct stat status {};
    if (stat(log.c_str(), &status) != 0 || status.st_size != kLogHeaderBytes) return false;
    if (std::time(nullptr) - status.st_mtime > kPatienceSeconds) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

std::string resolve_links(const std::string& path, const std::string& name) {
  if (is_unnamed_file(path)) return path;
  const std::unique_ptr<char, void (*)(void*)> resolved(realpath(path.c_str(), nullptr), std::free);
  if (!resolved || access(resolved.get(), R_OK) != 0) throw_system_error(name);
  return resolved.get();
}

void check_identity(std::uint32_t application_id, std::uint32_t version, const std::string& name) {
  if (application_id != kApplicationId) {
    throw Error(name + ": is an SQLite database, but not a Tickline capture");
  }
  if (version > kFormatVersion) {
    throw Error(fmt::format(
        "{}: has format version {}, and this tickline reads up to {}; use a newer tickline", name,
        version, kFormatVersion));
  }
  if (version == 0) {
    throw Error(name + ": the capture is damaged: it has no format version");
  }
}

void check_header(const Header& header, std::int64_t size_bytes, const std::string& name) {
  if (size_bytes == 0) throw Error(name + ": the file is empty");
  if (!header.has_magic()) throw Error(name + ": is not a Tickline capture");
  if (size_bytes < std::ssize(header.bytes)) {
    throw Error(name + ": the capture is damaged: it is cut off inside its header");
  }
  check_identity(header.application_id(), header.user_version(), name);
}

}  // namespace

bool is_sqlite_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  return access(path.c_str(), R_OK) == 0 && read_header(path, path).has_magic();
}

std::unique_ptr<Database> open_capture(const std::string& path, const std::string& name) {
  const std::string file = resolve_links(path, name);
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) throw_system_error(name);
  if (!S_ISREG(status.st_mode)) throw Error(name + ": is not a regular file");
  const Header header = read_header(file, name);
  check_header(header, status.st_size, name);

  // Left to itself, even a read-only connection creates and writes the files of a WAL database.
  const bool has_log = header.in_wal_mode() && exists(file + "-wal");
  const bool private_index =
      has_log && (!exists(file + "-shm") || stays_a_bare_header(file + "-wal"));
  if (!has_log && status.st_size < header.file_bytes()) {
    throw Error(fmt::format("{}: the capture is damaged: it is cut off at {} of {} bytes", name,
                            status.st_size, header.file_bytes()));
  }
  const char* options = private_index          ? "vfs=unix-none"
                        : has_log              ? "readonly_shm=1"
                        : header.in_wal_mode() ? "immutable=1"
                                               : "";
  auto database = std::make_unique<Database>(file, options, Database::Access::kRead, name);
  if (private_index) database->execute("PRAGMA locking_mode = EXCLUSIVE");
  database->execute("PRAGMA cell_size_check = ON; BEGIN");
  check_schema(*database);
  return database;
}

std::unique_ptr<Database> borrow_capture(sqlite3* connection) {
  const char* file = sqlite3_db_filename(connection, "main");
  const std::string name = file == nullptr || *file == 0 ? "the main database" : file;
  auto database = std::make_unique<Database>(connection, name);
  const auto number = [&](const char* pragma) {
    Rows row = database->query(pragma);
    return row.next() ? row.get<std::uint32_t>(0) : 0;
  };
  check_identity(number("PRAGMA main.application_id"), number("PRAGMA main.user_version"), name);
  check_schema(*database);
  if (Rows hidden =
          database->query("SELECT m.name FROM temp.sqlite_master t JOIN main.sqlite_master m "
                          "ON m.name = t.name COLLATE NOCASE WHERE m.type = 'table' AND t.type IN "
                          "('table', 'view')");
      hidden.next()) {
    throw Error(fmt::format("{}: temp.{} hides a table of the capture", name, hidden.text(0)));
  }
  return database;
}

}  // namespace tickline::store
