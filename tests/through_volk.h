// For tests that replace volk's function pointers as soon as they are loaded.
#pragma once

#include "window/vulkan.h"

// From now on, the library too gets whatever volk's pointers hold when a bridge is made.
void route_library_through_volk(void);
