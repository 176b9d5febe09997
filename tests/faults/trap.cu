extern "C" __global__ void trap()
{
    __trap();
}
