cmake_minimum_required(VERSION 3.16)
project(plan_around_shelf CXX)

find_package(styk 0.1 REQUIRED)
find_package(ompl REQUIRED)
# Debian's OMPL_LIBRARIES also names libraries that libompl-dev does not install.
find_library(OMPL_LIBRARY ompl HINTS ${OMPL_LIBRARY_DIRS})

add_executable(plan_around_shelf plan_around_shelf.cpp)
target_compile_features(plan_around_shelf PRIVATE cxx_std_17)
target_include_directories(plan_around_shelf SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
target_link_libraries(plan_around_shelf PRIVATE styk::styk ${OMPL_LIBRARY})
