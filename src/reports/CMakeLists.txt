find_package(tomlplusplus REQUIRED)
tickline_add_layer(reports PUBLIC tickline_analysis nlohmann_json::nlohmann_json
                           PRIVATE tickline_sql PkgConfig::utf8proc tomlplusplus::tomlplusplus)
