# The layout is fixed (bin, include, lib) and nothing in it names the prefix, so an installed tree
# can be moved.

include(CMakePackageConfigHelpers)

install(DIRECTORY include/tickline DESTINATION include)
install(TARGETS tickline_runtime EXPORT tickline ARCHIVE DESTINATION lib
        INCLUDES DESTINATION include)
install(TARGETS tickline_compat tickline_tracy EXPORT tickline)
if(TICKLINE_BUILD_TOOLS)
  install(TARGETS tickline RUNTIME DESTINATION bin)
  install(TARGETS tickline_sqlite LIBRARY DESTINATION lib)
endif()
if(TARGET tickline_auto)
  install(TARGETS tickline_auto LIBRARY DESTINATION lib/tickline)
endif()

# The runtime depends on no other package, so the exported targets are the whole configuration.
install(EXPORT tickline NAMESPACE tickline:: FILE ticklineConfig.cmake
        DESTINATION lib/cmake/tickline)
# Released names keep working, so any later version will do.
write_basic_package_version_file(ticklineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/ticklineConfigVersion.cmake" DESTINATION lib/cmake/tickline)

configure_file(cmake/tickline.pc.in tickline.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/tickline.pc" DESTINATION lib/pkgconfig)

function(tickline_install_compat_pc name compat_flags)
  configure_file(cmake/tickline-compat.pc.in tickline-${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/tickline-${name}.pc" DESTINATION lib/pkgconfig)
endfunction()
tickline_install_compat_pc(compat "")
tickline_install_compat_pc(tracy -DTRACY_ENABLE)
