file(GLOB sources CONFIGURE_DEPENDS game/*.cpp)
add_executable(game ${sources})
target_link_libraries(game PRIVATE tickline::runtime Threads::Threads)
