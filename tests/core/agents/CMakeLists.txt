add_library(agents_support STATIC order_generator.c simulation.c snapshot_support.c
                                  tick_fixture.c tick_invariants.c)
target_link_libraries(agents_support PUBLIC core_support)
target_include_directories(agents_support PUBLIC ..)

foreach(name chase_properties event_properties following golden links memory movement_orders
             rerouting snapshots tick_properties ticking walking)
  gridwalk_test(${name} agents_support)
endforeach()
target_compile_definitions(agents_snapshots PRIVATE
                           FIXTURE_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

add_executable(agents_timing timing.c)
target_link_libraries(agents_timing PRIVATE agents_support)

if(GRIDWALK_FUZZ)
  add_executable(fuzz_snapshot fuzz_snapshot.c)
  target_link_libraries(fuzz_snapshot PRIVATE agents_support PkgConfig::cmocka)
  target_link_options(fuzz_snapshot PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz_snapshot COMMAND fuzz_snapshot -seed=1 -runs=1500 -max_len=64 -len_control=0)
  set_tests_properties(fuzz_snapshot PROPERTIES LABELS fuzz)
endif()
