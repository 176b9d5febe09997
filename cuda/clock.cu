// %globaltimer is the clock of Vulkan's timestamps too, in nanoseconds.
extern "C" __global__ void read_clock(long long *time_ns)
{
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(*time_ns));
}
