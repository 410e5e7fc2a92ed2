file(GLOB sources CONFIGURE_DEPENDS game/*.cpp)
add_executable(game ${sources})
target_link_libraries(game PRIVATE tickline::runtime Threads::Threads)

find_package(Lua 5.4 QUIET)
if(LUA_FOUND)
  add_executable(lua_collector lua_collector/main.c)
  target_include_directories(lua_collector SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
  target_link_libraries(lua_collector PRIVATE tickline::runtime ${LUA_LIBRARIES})
endif()

add_executable(stutter tutorial/stutter.cpp)

add_subdirectory(photos)
