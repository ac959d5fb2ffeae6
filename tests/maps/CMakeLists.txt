set(fixtures ${CMAKE_CURRENT_SOURCE_DIR}/fixtures)
find_package(ZLIB REQUIRED)

foreach(name text settings tiled ldtk_and_png binary limits catalogue render)
  gridwalk_test(${name} gridwalk_maps ZLIB::ZLIB m)
  target_compile_definitions(maps_${name} PRIVATE
                             FIXTURES="${fixtures}" BUNDLED_MAPS="${PROJECT_SOURCE_DIR}/maps/bundled")
endforeach()

pkg_check_modules(map_writers REQUIRED IMPORTED_TARGET libpng libzstd nettle)
add_executable(maps_timing timing.c)
target_link_libraries(maps_timing PRIVATE gridwalk_maps PkgConfig::map_writers ZLIB::ZLIB)
add_test(NAME maps_timing COMMAND maps_timing 64)

if(GRIDWALK_FUZZ)
  foreach(driver reader manifest)
    add_library(fuzz_${driver}_driver OBJECT fuzz_${driver}.c)
    target_link_libraries(fuzz_${driver}_driver PUBLIC gridwalk_maps ZLIB::ZLIB)
  endforeach()
  target_include_directories(fuzz_manifest_driver PRIVATE ${PROJECT_SOURCE_DIR}/maps/src)

  foreach(reader text moving_ai json_grid tiled ldtk png raw gat map_cache mir manifest)
    set(target fuzz_maps_${reader})
    add_executable(${target})
    target_link_libraries(${target} PRIVATE
                          $<IF:$<STREQUAL:${reader},manifest>,fuzz_manifest_driver,fuzz_reader_driver>)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    # New inputs go to the first directory; the fixtures are only read.
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus/${reader})
    add_test(NAME ${target} COMMAND ${target} -runs=5000 corpus/${reader} ${fixtures}/${reader})
    set_tests_properties(${target} PROPERTIES LABELS fuzz TIMEOUT 300)
  endforeach()
endif()
