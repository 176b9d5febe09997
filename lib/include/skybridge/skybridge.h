// libskybridge puts CUDA work into a Vulkan frame. It has two layers:
//
// - bridge.h, for an engine that has its own barriers and submissions;
// - graph.h, a frame graph on the bridge, which derives them.
//
// base.h has the rules that every function follows.
#pragma once

#include "bridge.h"
#include "graph.h"
#include "inspect.h"
