tickline_add_tests(go LINK tickline_formats nlohmann_json::nlohmann_json DEPENDS tickline)
