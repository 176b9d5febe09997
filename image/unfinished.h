// Tells a file that was written to its end from what a crash or a broken copy leaves of one.
#pragma once

#include <stdbool.h>

// Whether the file begins as an output does and stops short, begins with zeros, or is a JPEG that
// lacks a sector. A file of any other kind, or one that cannot be read, is given the benefit of the
// doubt. Decodes no pixels.
bool sb_file_is_unfinished(const char *path);
