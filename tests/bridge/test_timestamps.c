// Vulkan's timestamps, from a driver that is only a list of readings.
#include <string.h>

#include "tests/test.h"
#include "vulkan/timestamp.h"

static uint64_t readings[2];

static VKAPI_ATTR VkResult VKAPI_CALL read_queries(VkDevice device, VkQueryPool pool,
                                                   uint32_t first, uint32_t count,
                                                   size_t size_bytes, void *results,
                                                   VkDeviceSize stride_bytes,
                                                   VkQueryResultFlags flags)
{
    (void)device, (void)pool, (void)first, (void)count, (void)stride_bytes, (void)flags;
    memcpy(results, readings, size_bytes);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL reset_queries(VkDevice device, VkQueryPool pool, uint32_t first,
                                                uint32_t count)
{
    (void)device, (void)pool, (void)first, (void)count;
}

// Reads frames of two stamps, `step` ticks apart from `start`, of which the driver has only `bits`.
static void expect_even_steps(uint32_t bits, float tick_ns, uint64_t start, uint64_t step)
{
    const sb_vk vk = {.properties.limits.timestampPeriod = tick_ns,
                      .timestamp_bits = bits,
                      .vkGetQueryPoolResults = read_queries,
                      .vkResetQueryPool = reset_queries};
    const uint64_t mask = UINT64_MAX >> (64 - bits);
    uint64_t last_ticks = 0;
    for (uint64_t frame = 0; frame < 10; frame++) {
        const uint64_t ticks[] = {start + 2 * frame * step, start + (2 * frame + 1) * step};
        readings[0] = ticks[0] & mask;
        readings[1] = ticks[1] & mask;
        int64_t times_ns[2];
        sb_error error;
        assert_ok(sb_vk_timestamps_take(&vk, NULL, 2, times_ns, &last_ticks, &error), &error);
        for (int i = 0; i < 2; i++)
            assert_int_equal(times_ns[i], ticks[i] * (uint64_t)(4 * tick_ns) / 4);
    }
}

static void a_clock_of_36_bits_goes_on_past_its_wrap(void **state)
{
    (void)state;
    const uint64_t period = UINT64_C(1) << 36;
    expect_even_steps(36, 52.25F, period - 500, 1000);  // within a frame
    expect_even_steps(36, 52.25F, period - 1500, 1000); // between two
    expect_even_steps(36, 80, period - 1, 1);
    expect_even_steps(36, 80, 7, period - 1); // at almost every stamp
}

static void nanoseconds_since_1970_are_exact(void **state)
{
    (void)state;
    expect_even_steps(64, 1, UINT64_C(1800000000000000001), 33);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clock_of_36_bits_goes_on_past_its_wrap),
        cmocka_unit_test(nanoseconds_since_1970_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
