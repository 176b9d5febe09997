// Kernels' parameters, as nvcc, Triton and people write them in PTX.
#include <string.h>

#include "cuda/signature.h"
#include "tests/test.h"
#include "vulkan/inline_kernel.h"

static const char ptx[] =
    "// .entry tint(.param .u8 in_a_comment)\r\n"
    ".file 1 \"/src/.entry tint(\"\r\n"
    ".visible .entry tint_more(.param .u32 a)\r\n{ ret; }\r\n"
    ".visible .entry tint(\r\n\t.param .u64 tint_param_0,\r\n"
    "\t.param .align 16 .b8 tint_param_1[32]\r\n)\r\n.maxntid 256, 1, 1\r\n{ ret; }\r\n"
    ".entry triton(.param .u64 .ptr .global .align 1 p0, /* n */ .param .u32 p1,\n"
    "              .param .u64 .ptr .global .align 1 p2) .reqntid 128 { ret; }\n"
    ".entry spread(.param.u64 a,.param.u32 b,.param.align 16 .b8 c[16],.param .f32 d){ ret; }\n"
    ".entry together(.param .align 8 .b8 all[24]) { ret; }\n"
    ".entry none() { ret; }\n"
    ".entry bare { ret; }\n"
    ".entry huge(.param .align 8 .b8 all[4104]) { ret; }\n"
    ".entry cut(.param .u64 a, .param";

// Packs `handle_count` handles and the words 1, 2, 3..., and compares the words that result.
static void expect_words(const char *kernel, size_t handle_count, size_t word_count,
                         const char *expected)
{
    const uint32_t handles[] = {91, 92, 93, 94}, words[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    uint32_t packed[32];
    sb_signature signature;
    sb_error error;
    char found[1024] = "";
    if (sb_signature_read(&signature, ptx, kernel, &error) &&
        sb_signature_pack(&signature, (sb_blob){handles, 8 * handle_count},
                          (sb_blob){words, 4 * word_count}, (unsigned char *)packed, &error)) {
        for (size_t i = 0; i < signature.size_bytes / 4; i++)
            snprintf(found + strlen(found), 16, "%s%u", i ? " " : "", packed[i]);
    } else {
        memcpy(found, error.message, sizeof found);
    }
    assert_string_equal(found, expected);
}

static void each_parameter_lies_at_its_own_alignment(void **state)
{
    (void)state;
    expect_words("tint", 1, 8, "91 92 0 0 1 2 3 4 5 6 7 8");
    expect_words("triton", 1, 4, "91 92 1 0 3 4");
    expect_words("spread", 1, 12, "91 92 1 0 5 6 7 8 9");
    expect_words("together", 2, 2, "91 92 93 94 1 2");
    expect_words("together", 0, 6, "1 2 3 4 5 6");
    expect_words("none", 0, 0, "");
    expect_words("bare", 0, 0, "");
}

static void what_does_not_fit_is_named(void **state)
{
    (void)state;
    expect_words("tint", 1, 7,
                 "the kernel takes 32 bytes of parameters after the pass's uses, and was given 28");
    expect_words("none", 1, 0, "the kernel has too few parameters for the pass's 1 uses");
    expect_words("tin", 0, 0, "the PTX has no kernel named tin; is it extern \"C\"?");
    expect_words("huge", 0, 0,
                 "cannot read the parameters of the kernel huge, of which there may be 128, in "
                 "4096 bytes");
    expect_words("cut", 0, 0,
                 "cannot read the parameters of the kernel cut, of which there may be 128, in 4096 "
                 "bytes");
}

static void damaged_ptx_never_gives_parameters_out_of_bounds(void **state)
{
    (void)state;
    uint64_t seed = 1;
    unsigned read_count = 0;
    for (int round = 0; round < 20000; round++) {
        char text[sizeof ptx];
        memcpy(text, ptx, sizeof ptx);
        for (int i = 0; i < 6; i++)
            text[test_random_below(&seed, sizeof ptx - 1)] =
                "0199[](),./*\" -"[test_random_below(&seed, 16)];
        sb_signature signature;
        if (!sb_signature_read(&signature, text, round % 2 ? "tint" : "spread", &(sb_error){0}))
            continue;
        read_count++;
        assert_true(signature.size_bytes <= SB_MAX_ARGUMENT_BYTES);
        for (const struct sb_parameter *p = signature.parameters;
             p < signature.parameters + signature.count; p++)
            assert_true(p->alignment_bytes &&
                        (uint32_t)p->offset_bytes + p->size_bytes <= signature.size_bytes);
    }
    assert_true(read_count > 5000);
}

static VKAPI_ATTR VkResult VKAPI_CALL refuse_ptx(VkDevice device,
                                                 const VkCuModuleCreateInfoNVX *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkCuModuleNVX *module)
{
    (void)device, (void)info, (void)allocator, (void)module;
    return VK_ERROR_INITIALIZATION_FAILED;
}

static void if_vulkan_refuses_ptx_the_driver_may_be_too_old(void **state)
{
    (void)state;
    const sb_vk vk = {.abilities = SB_ABILITY_INLINE_KERNELS, .vkCreateCuModuleNVX = refuse_ptx};
    VkCuModuleNVX module;
    sb_error error;
    assert_false(sb_inline_module_create(&vk, ptx, &module, &error));
    assert_non_null(strstr(error.message, "may be older than their toolkit: vkCreateCuModuleNVX"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_parameter_lies_at_its_own_alignment),
        cmocka_unit_test(what_does_not_fit_is_named),
        cmocka_unit_test(damaged_ptx_never_gives_parameters_out_of_bounds),
        cmocka_unit_test(if_vulkan_refuses_ptx_the_driver_may_be_too_old),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
