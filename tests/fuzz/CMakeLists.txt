find_package(ZLIB REQUIRED)

add_library(fuzz_support STATIC checking_sink.cpp main.cpp sample_program.cpp target.cpp)
target_include_directories(fuzz_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(fuzz_support PUBLIC tickline_model tickline_wire)
if(TICKLINE_FUZZ)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS TICKLINE_HAS_LIBFUZZER)
  target_link_options(fuzz_support PUBLIC -fsanitize=fuzzer)
endif()

add_library(fuzz_importing STATIC importing.cpp)
target_link_libraries(fuzz_importing PUBLIC fuzz_support tickline_formats)

set(preload "${PROJECT_SOURCE_DIR}/src/preload")
add_library(fuzz_preload STATIC ${preload}/http/stream.c ${preload}/http/target.c
                                ${preload}/databases/summary.c)
target_include_directories(fuzz_preload PUBLIC "${PROJECT_SOURCE_DIR}/src")

set(runtime "${PROJECT_SOURCE_DIR}/src/runtime")
add_library(
  fuzz_runtime STATIC
  connected_program.c ${runtime}/definitions.c ${runtime}/groups.c ${runtime}/remote/connection.c
  ${runtime}/remote/outbox.c ${runtime}/remote/packet.c ${runtime}/remote/part.c
  ${runtime}/remote/probes.c)
target_include_directories(fuzz_runtime PRIVATE "${PROJECT_SOURCE_DIR}/include"
                           "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(fuzz_runtime PRIVATE _GNU_SOURCE)
set_source_files_properties(connected_program.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)

if(TICKLINE_FUZZ)
  # Only the layers that hold parsers tell libFuzzer their coverage, since it slows every test.
  foreach(layer tickline_context tickline_formats tickline_record tickline_store fuzz_preload
                fuzz_runtime)
    target_compile_options(${layer} PRIVATE -fsanitize=fuzzer-no-link
                                            -fno-sanitize-coverage=stack-depth)
  endforeach()
endif()

# The test takes `runs` inputs, a few seconds' worth. The rest are libraries.
add_custom_target(fuzz_targets)
function(add_fuzz_target name runs)
  add_executable(fuzz_${name} targets/${name}.cpp)
  tickline_compile_quickly(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${ARGN})
  add_dependencies(fuzz_targets fuzz_${name})
  add_test(NAME Fuzz.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" $<TARGET_FILE:fuzz_${name}> -
                                     -seed=1 -runs=${runs} -verbosity=0)
  set_tests_properties(Fuzz.${name} PROPERTIES LABELS fuzz TIMEOUT 300)
endfunction()

add_fuzz_target(answers 5000 fuzz_runtime tickline_record)
add_fuzz_target(blocks 10000 tickline_store ZLIB::ZLIB)
add_fuzz_target(chrome 1500 fuzz_importing ZLIB::ZLIB PkgConfig::zstd)
add_fuzz_target(connection 3000 tickline_record)
add_fuzz_target(go 1500 fuzz_importing tickline_test_support)
target_sources(fuzz_go PRIVATE ../go/trace_writer.cpp)
add_fuzz_target(headers 30000 tickline_context)
add_fuzz_target(http 30000 fuzz_preload)
add_fuzz_target(jaeger 1500 fuzz_importing)
add_fuzz_target(model 30000 tickline_context)
add_fuzz_target(otlp 1500 fuzz_importing)
add_fuzz_target(perfetto 1500 fuzz_importing ZLIB::ZLIB PkgConfig::zstd)
add_fuzz_target(segment 3000 tickline_record)
add_fuzz_target(wire 3000 tickline_record)
