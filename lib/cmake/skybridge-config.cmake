# find_package(skybridge) gives the targets skybridge::skybridge (shared) and skybridge::static, and
# the functions of embed.cmake.
find_path(SKYBRIDGE_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/skybridge-targets.cmake)
set_property(TARGET skybridge::skybridge skybridge::static APPEND
             PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${SKYBRIDGE_VULKAN_INCLUDE})
include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)
