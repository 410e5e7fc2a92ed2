add_executable(utilization_pauses programs/pauses.cpp programs/collector.c)
target_link_libraries(utilization_pauses PRIVATE tickline::runtime Threads::Threads)
tickline_add_tests(utilization LINK tickline_reports DEPENDS tickline utilization_pauses)
target_sources(utilization_tests PRIVATE ../server/client.cpp)
