if(TICKLINE_BUILD_BENCHMARKS)
  tickline_add_tests(bench DEPENDS tickline_bench)
endif()
