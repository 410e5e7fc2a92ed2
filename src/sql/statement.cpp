#include "sql/statement.hpp"

#include <sqlite3.h>

namespace tickline::sql {

void Statement::Finalize::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Statement::Statement(store::Reader& reader, const std::string& text, const QueryOptions& options)
    : sandbox_(reader, options) {
  if (text.find('\0') != std::string::npos) throw QueryError("the query holds a zero byte");
  for (const char* rest = text.c_str(); *rest != 0;) {
    sqlite3_stmt* found = nullptr;
    const int status = sqlite3_prepare_v2(reader.database().handle(), rest, -1, &found, &rest);
    std::unique_ptr<sqlite3_stmt, Finalize> statement(found);
    if (prepared_ && (statement || status != SQLITE_OK)) {
      throw QueryError("give one SQL statement at a time");
    }
    if (status != SQLITE_OK) sandbox_.fail();
    if (statement) prepared_ = std::move(statement);
  }
  if (!prepared_) throw QueryError("the query is empty");
  // VACUUM asks for no authorization until it runs.
  const int column_count = sqlite3_column_count(prepared_.get());
  if (sqlite3_stmt_readonly(prepared_.get()) == 0 || column_count == 0) {
    throw QueryError("SQL is read-only here: give a statement that returns rows");
  }
  if (sqlite3_bind_parameter_count(prepared_.get()) > 0) {
    throw QueryError("the query has a parameter; write its value in its place");
  }
  for (int column = 0; column < column_count; ++column) {
    const char* name = sqlite3_column_name(prepared_.get(), column);
    if (name == nullptr) throw std::bad_alloc();
    columns_.emplace_back(name);
  }
}

bool Statement::next() {
  const int status = sqlite3_step(prepared_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) sandbox_.fail();
  return status == SQLITE_ROW;
}

Value Statement::operator[](std::size_t column) const {
  sqlite3_stmt* row = prepared_.get();
  const int at = static_cast<int>(column);
  switch (sqlite3_column_type(row, at)) {
    case SQLITE_INTEGER:
      return std::int64_t{sqlite3_column_int64(row, at)};
    case SQLITE_FLOAT:
      return sqlite3_column_double(row, at);
    case SQLITE_TEXT: {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(row, at));
      if (text == nullptr) throw std::bad_alloc();
      return std::string_view(text, sqlite3_column_bytes(row, at));
    }
    case SQLITE_BLOB: {
      const auto* bytes = static_cast<const std::uint8_t*>(sqlite3_column_blob(row, at));
      return Blob(bytes, sqlite3_column_bytes(row, at));
    }
    default:
      return Null();
  }
}

}  // namespace tickline::sql
