cmake_minimum_required(VERSION 4.4)
project(cpp_core LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(gridwalk GIT_REPOSITORY "${GRIDWALK_REPOSITORY}" GIT_TAG main)
FetchContent_MakeAvailable(gridwalk)

add_executable(cpp_core main.cpp)
# The oldest standard that the installed headers support.
set_target_properties(cpp_core PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(cpp_core PRIVATE gridwalk::core)
