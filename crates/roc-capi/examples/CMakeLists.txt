# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ROC_RS_DEVICE=cpu build/solve
cmake_minimum_required(VERSION 3.16)
project(solve C)

find_package(rocblas 4 REQUIRED)
find_package(rocsolver REQUIRED)

add_executable(solve solve.c)
target_link_libraries(solve PRIVATE roc::rocblas roc::rocsolver)
