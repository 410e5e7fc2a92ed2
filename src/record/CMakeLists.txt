find_package(ZLIB REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)
tickline_add_layer(record PUBLIC tickline_model tickline_wire tickline_context
                          PRIVATE PkgConfig::libdw ZLIB::ZLIB)
