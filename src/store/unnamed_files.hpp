#pragma once

namespace tickline::store {

// The name of an SQLite VFS that opens what is_unnamed_file() accepts. SQLite's own follows links
// by their text, which leads nowhere. It takes no locks, and the database must have no journal.
const char* vfs_of_unnamed_files();

}  // namespace tickline::store
