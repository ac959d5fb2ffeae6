file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(core_support STATIC ${support_sources})
target_link_libraries(core_support PUBLIC gridwalk::core PkgConfig::cmocka m)

file(GLOB test_sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS test_sources)
  cmake_path(GET source STEM name)
  gridwalk_test(${name} core_support)
endforeach()

# The reference's Dijkstra searches take minutes under the sanitizers.
if(CMAKE_BUILD_TYPE STREQUAL Debug)
  set_tests_properties(core_path_properties PROPERTIES ENVIRONMENT GRIDWALK_SEEDS=0.2)
endif()

# These two test internal interfaces.
target_include_directories(core_jps_scans PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
target_include_directories(core_path_work PRIVATE ${PROJECT_SOURCE_DIR}/core/src)

add_subdirectory(agents)
add_subdirectory(crowd)
add_subdirectory(index)
add_subdirectory(query)
