add_library(index_support STATIC support/indexed_world.c)
target_link_libraries(index_support PUBLIC core_support)
target_include_directories(index_support PUBLIC .. ${PROJECT_SOURCE_DIR}/core/src)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  gridwalk_test(${name} index_support)
endforeach()
