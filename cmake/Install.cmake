# The layout is fixed (bin, include, lib, share) and nothing in it names the prefix, so an installed
# tree can be moved.

include(CMakePackageConfigHelpers)

install(DIRECTORY include/tickline DESTINATION include)
install(TARGETS tickline_runtime EXPORT tickline ARCHIVE DESTINATION lib
        INCLUDES DESTINATION include)
install(TARGETS tickline_compat tickline_tracy EXPORT tickline)
if(TICKLINE_BUILD_TOOLS)
  install(TARGETS tickline RUNTIME DESTINATION bin)
  install(TARGETS tickline_sqlite LIBRARY DESTINATION lib)
  # Laid out as in the checkout, so that the manual's links hold.
  install(FILES README.md CONTRIBUTING.md DESTINATION share/doc/tickline)
  install(DIRECTORY docs examples DESTINATION share/doc/tickline)
endif()
install(FILES LICENSE DESTINATION share/doc/tickline)
if(TARGET tickline_auto)
  install(TARGETS tickline_auto LIBRARY DESTINATION lib/tickline)
endif()

install(EXPORT tickline NAMESPACE tickline:: FILE ticklineTargets.cmake
        DESTINATION lib/cmake/tickline)
# Released names keep working, so any later version will do.
write_basic_package_version_file(ticklineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/ticklineConfig.cmake "${PROJECT_BINARY_DIR}/ticklineConfigVersion.cmake"
        DESTINATION lib/cmake/tickline)

configure_file(cmake/tickline.pc.in tickline.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/tickline.pc" DESTINATION lib/pkgconfig)

function(tickline_install_compat_pc name compat_flags)
  configure_file(cmake/tickline-compat.pc.in tickline-${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/tickline-${name}.pc" DESTINATION lib/pkgconfig)
endfunction()
tickline_install_compat_pc(compat "")
tickline_install_compat_pc(tracy -DTRACY_ENABLE)
