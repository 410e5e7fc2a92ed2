find_package(ZLIB REQUIRED)
tickline_add_layer(store PUBLIC tickline_model PRIVATE SQLite::SQLite3 PkgConfig::zstd ZLIB::ZLIB)
tickline_make_loadable(tickline_store)
