#include "library.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace photos {
namespace {

// The SQL function distance(a, b), of two thumbnails.
void distance(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  const auto* first = static_cast<const std::uint8_t*>(sqlite3_value_blob(arguments[0]));
  const auto* second = static_cast<const std::uint8_t*>(sqlite3_value_blob(arguments[1]));
  if (sqlite3_value_bytes(arguments[0]) != sizeof(Thumbnail) ||
      sqlite3_value_bytes(arguments[1]) != sizeof(Thumbnail)) {
    sqlite3_result_error(context, "not a thumbnail", -1);
    return;
  }
  int sum = 0;
  for (std::size_t at = 0; at < sizeof(Thumbnail); ++at) sum += std::abs(first[at] - second[at]);
  sqlite3_result_int(context, sum);
}

}  // namespace

Library::Library(const std::string& path) {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open(path.c_str(), &opened);
  database_.reset(opened);
  check(code);
  check(sqlite3_create_function(opened, "distance", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                                distance, nullptr, nullptr));
  check(sqlite3_exec(opened, "PRAGMA cache_size = -8000", nullptr, nullptr, nullptr));
  if (sqlite3_step(prepare("SELECT 1 FROM sqlite_schema").get()) == SQLITE_DONE) fill();
  compare_ = prepare("SELECT id, distance(pixels, ?) FROM photos");
  find_ = prepare("SELECT title, pixels FROM photos WHERE id = ?");
}

void Library::fill() {
  check(sqlite3_exec(database_.get(),
                     "BEGIN; CREATE TABLE photos(id INTEGER PRIMARY KEY, title TEXT, pixels BLOB)",
                     nullptr, nullptr, nullptr));
  const Statement insert = prepare("INSERT INTO photos VALUES (?1, 'Photo ' || ?1, ?2)");
  for (int id = 0; id < kPhotoCount; ++id) {
    const Thumbnail photo = take_photo(id);
    sqlite3_bind_int(insert.get(), 1, id);
    sqlite3_bind_blob(insert.get(), 2, photo.data(), sizeof photo, SQLITE_STATIC);
    sqlite3_step(insert.get());
    check(sqlite3_reset(insert.get()));
  }
  check(sqlite3_exec(database_.get(), "COMMIT", nullptr, nullptr, nullptr));
}

void Library::compare(const Thumbnail& photo, std::vector<int>& distances) {
  sqlite3_stmt* query = compare_.get();
  sqlite3_bind_blob(query, 1, photo.data(), sizeof photo, SQLITE_STATIC);
  while (sqlite3_step(query) == SQLITE_ROW) {
    int& best = distances.at(sqlite3_column_int(query, 0));
    best = std::min(best, sqlite3_column_int(query, 1));
  }
  check(sqlite3_reset(query));
}

void Library::append_result(int id, std::string& response) {
  sqlite3_stmt* query = find_.get();
  sqlite3_bind_int(query, 1, id);
  if (sqlite3_step(query) == SQLITE_ROW) {
    for (const int column : {0, 1}) {
      const std::size_t end = response.size() + (column == 0 ? kTitleBytes : sizeof(Thumbnail));
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(query, column));
      response.append(bytes, bytes + sqlite3_column_bytes(query, column)).resize(end, ' ');
    }
  }
  check(sqlite3_reset(query));
}

void Library::check(int code) const {
  if (code != SQLITE_OK) {
    throw std::runtime_error(std::string("the database: ") + sqlite3_errmsg(database_.get()));
  }
}

Library::Statement Library::prepare(const char* sql) const {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr));
  return {statement, sqlite3_finalize};
}

}  // namespace photos
