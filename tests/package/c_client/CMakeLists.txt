cmake_minimum_required(VERSION 4.4)
project(c_client LANGUAGES C)

# A project that was written for version 0.1 accepts any later minor version.
set(COMPONENT client CACHE STRING "The component to request")
find_package(gridwalk 0.1 REQUIRED COMPONENTS ${COMPONENT})
add_executable(c_client main.c)
target_link_libraries(c_client PRIVATE gridwalk::client)
