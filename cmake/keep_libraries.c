// Linked into sanitized programs. A Vulkan driver's globals look like leaks once it is unloaded,
// and LeakSanitizer cannot then say whose they are. A suppression would hide too much, since a
// Vulkan object that we fail to destroy is allocated by the driver too. So nothing is unloaded.
#include <dlfcn.h>

int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
