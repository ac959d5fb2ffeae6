add_executable(gridwalk-bench barriers.c bench.c crowds.c main.c paths.c reference_astar.c scenes.c
                              ticks.c)
target_link_libraries(gridwalk-bench PRIVATE gridwalk_maps gridwalk::core m)
set_target_properties(gridwalk-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
