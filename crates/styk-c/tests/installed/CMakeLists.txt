cmake_minimum_required(VERSION 3.16)
project(installed C CXX)

find_package(styk 9 QUIET)
if(styk_FOUND)
    message(FATAL_ERROR "a later release was asked for")
endif()
find_package(styk 0.1 REQUIRED)
find_package(ompl REQUIRED)
# Debian's OMPL_LIBRARIES also names libraries that libompl-dev does not install.
find_library(OMPL_LIBRARY ompl HINTS ${OMPL_LIBRARY_DIRS})

foreach(library styk static)
    add_executable(robots-${library} ../robots.c)
    target_link_libraries(robots-${library} PRIVATE styk::${library} m)
endforeach()

add_executable(eigen_and_ompl eigen_and_ompl.cpp)
target_compile_features(eigen_and_ompl PRIVATE cxx_std_17)
target_compile_options(eigen_and_ompl PRIVATE -Wall -Wextra -Werror)
target_include_directories(eigen_and_ompl SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
target_link_libraries(eigen_and_ompl PRIVATE styk::styk ${OMPL_LIBRARY})
