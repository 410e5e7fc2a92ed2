#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

struct sqlite3;
struct sqlite3_stmt;

namespace tickline::store {

class Database;

// One run of a statement. Columns are valid until the next row.
class Rows {
 public:
  Rows(Database& database, sqlite3_stmt* statement, sqlite3_stmt** home)
      : database_(database), statement_(statement), home_(home) {}
  Rows(Rows&& other) noexcept;
  ~Rows();

  bool next();
  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string_view text(int column) const;
  std::span<const std::uint8_t> blob(int column) const;
  template <typename Value>
  Value get(int column) const {
    return static_cast<Value>(integer(column));
  }

  // Text and blobs are not copied: they must outlive the run.
  void bind(std::int64_t value);
  void bind(double value);
  void bind(std::string_view value);
  void bind(std::span<const std::uint8_t> value);
  void bind(std::nullopt_t);
  template <typename Value>
  void bind(Value value) requires std::is_enum_v<Value> || std::is_integral_v<Value> {
    bind(static_cast<std::int64_t>(value));
  }
  template <typename Value>
  void bind(const std::optional<Value>& value) {
    value ? bind(*value) : bind(std::nullopt);
  }

 private:
  Database& database_;
  sqlite3_stmt* statement_;
  sqlite3_stmt** home_;  // Where the prepared statement waits for its next use.
  int bound_ = 0;
};

// An SQLite connection for one thread at a time, whose errors name the file and the cause.
class Database {
 public:
  enum class Access { kRead, kWrite };

  // `uri_options` is the query part of an SQLite URI. `name` stands for the file in errors.
  Database(const std::string& path, std::string_view uri_options, Access access, std::string name);
  // Reads through somebody else's connection, and leaves it open.
  Database(sqlite3* borrowed, std::string name);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // The statement stays prepared, by the address of its text: pass a literal.
  template <typename... Values>
  Rows query(const char* sql, const Values&... values) {
    Rows rows = prepare(sql);
    (rows.bind(values), ...);
    return rows;
  }
  template <typename... Values>
  void run(const char* sql, const Values&... values) {
    query(sql, values...).next();
  }
  void execute(const std::string& script);
  // Reads a part of the `data` column of a row, without loading the rest.
  void read_data(const char* table, std::int64_t row, std::int64_t offset,
                 std::span<std::uint8_t> into);

  const std::string& name() const { return name_; }
  sqlite3* handle() const { return handle_; }
  [[noreturn]] void fail() const;
  [[noreturn]] void fail_damaged(std::string_view cause) const;

 private:
  Rows prepare(const char* sql);

  sqlite3* handle_ = nullptr;
  bool owns_handle_ = true;
  Access access_;
  std::string name_;
  std::map<const char*, sqlite3_stmt*> idle_statements_;
};

}  // namespace tickline::store
