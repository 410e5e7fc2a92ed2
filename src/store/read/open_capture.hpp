#pragma once

#include <memory>
#include <string>

#include "store/database.hpp"

namespace tickline::store {

inline constexpr std::string_view kSqliteMagic{"SQLite format 3\0", 16};

// Whether this is a regular file that starts as an SQLite database does.
bool is_sqlite_file(const std::string& path);

// Opens a snapshot of a capture without writing a byte, to it or beside it. The capture may be
// finished, growing, or left by a killed recorder. `name` stands for the file in errors.
std::unique_ptr<Database> open_capture(const std::string& path, const std::string& name);

// The capture that is the main database of somebody else's connection. It is a snapshot only while
// the owner keeps a statement running or a transaction open.
std::unique_ptr<Database> borrow_capture(sqlite3* connection);

}  // namespace tickline::store
