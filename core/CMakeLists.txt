file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)

add_library(gridwalk_objects OBJECT ${sources})
target_include_directories(gridwalk_objects PRIVATE include internal schema src)
# Fields that were stored one by one and are then loaded as a vector stall every short query.
target_compile_options(gridwalk_objects PRIVATE -fno-math-errno -fno-semantic-interposition
                       -fno-tree-slp-vectorize)
# Test builds check the invariants of the agent store after each tick.
target_compile_definitions(gridwalk_objects PRIVATE $<$<CONFIG:Debug>:GW_VALIDATE>)
set_target_properties(gridwalk_objects PROPERTIES
                      POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(gridwalk_core STATIC $<TARGET_OBJECTS:gridwalk_objects>)
add_library(gridwalk_core_shared SHARED $<TARGET_OBJECTS:gridwalk_objects>)
add_library(gridwalk::core ALIAS gridwalk_core)
add_library(gridwalk::core_shared ALIAS gridwalk_core_shared)

foreach(library gridwalk_core gridwalk_core_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME gridwalk)
  target_link_libraries(${library} PRIVATE m)
  target_include_directories(${library} PUBLIC
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/internal>
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/schema>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

# The line kernels count on the compiler to vectorise their set-up, which these let it do.
set_source_files_properties(src/grid/line_avx2.c src/grid/line_avx512.c src/grid/line_portable.c
                            PROPERTIES
                            COMPILE_OPTIONS "$<$<CONFIG:Release,RelWithDebInfo>:-O3>;-fno-trapping-math")
