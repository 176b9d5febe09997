extern "C" __global__ void trap()
{
    __trap();
}

extern "C" __global__ void linger(unsigned milliseconds)
{
    const auto now_ns = [] {
        unsigned long long time;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
        return time;
    };
    for (const auto start_ns = now_ns(); now_ns() - start_ns < milliseconds * 1000000ull;)
        __nanosleep(100000);
}
