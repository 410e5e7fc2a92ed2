#pragma once

#include <exception>
#include <memory>

#include "sql/tables/source.hpp"

struct sqlite3;

namespace tickline::sql {

// The program that offers the virtual tables on a connection.
class Host {
 public:
  virtual ~Host() = default;

  // Each cursor asks once, and keeps the answer until it is closed.
  virtual std::shared_ptr<Source> open_source() = 0;
  // SQLite passes on only the text of what a table throws.
  virtual void note_failure(const std::exception_ptr& /*failure*/) noexcept {}
};

// Adds a module for each of all_tables(). Its name serves as a table, unless the schema has one.
void register_tables(sqlite3* connection, const std::shared_ptr<Host>& host);

}  // namespace tickline::sql
