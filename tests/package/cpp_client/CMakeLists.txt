cmake_minimum_required(VERSION 4.4)
project(cpp_client LANGUAGES CXX)

find_package(gridwalk 0.2 REQUIRED COMPONENTS client)
add_executable(cpp_client main.cpp)
# The oldest standard that the installed headers support.
set_target_properties(cpp_client PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(cpp_client PRIVATE gridwalk::client)
