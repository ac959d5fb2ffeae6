add_library(crowd_support STATIC support/crowd_fixture.c)
target_link_libraries(crowd_support PUBLIC agents_support)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  gridwalk_test(${name} crowd_support)
endforeach()
target_include_directories(crowd_broad_phase PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
