#pragma once

// Xlib ends the process at any request about a window that another program has destroyed. After
// this, such a request of GLFW's is ignored. Call it whenever GLFW has made a window, with no other
// thread in GLFW. It does nothing unless GLFW is using X11.
void sb_x11_forgive_lost_windows(void);
