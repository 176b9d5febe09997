// The grammar is that of the PTX manual's `.entry` and `.param`:
//
//     .entry name(.param .u64 .ptr .global .align 1 a, .param .align 16 .b8 b[32])
#include "cuda/signature.h"

#include <stdlib.h>
#include <string.h>

typedef struct token {
    const char *text;
    size_t length; // 0 at the end
} token;

static bool is(token t, const char *text)
{
    return strlen(text) == t.length && memcmp(t.text, text, t.length) == 0;
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

// A word, with its leading dot if it has one; a string; or one character of punctuation.
static token next(token last)
{
    static const char ends[] = " \t\r\n\f\v.,()[]{};/\"";
    const char *at = skip_blanks(last.text + last.length);
    if (*at == '"') {
        const size_t length = 1 + strcspn(at + 1, "\"\n");
        return (token){at, length + (at[length] != '\0')};
    }
    if (!*at)
        return (token){at, 0};
    return (token){at, 1 + (*at == '.' || !strchr(ends, *at) ? strcspn(at + 1, ends) : 0)};
}

// 4 for .u32 or .f32, and 0 for a word that is no type.
static unsigned long type_bytes(token t)
{
    const bool is_type = t.length > 2 && t.text[0] == '.' && strchr("bsuf", t.text[1]);
    return is_type ? strtoul(t.text + 2, NULL, 10) / 8 : 0;
}

static size_t align(size_t offset, size_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

// Reads one parameter, and leaves `t` at the comma or the bracket after it.
static bool read_parameter(sb_signature *signature, token *t)
{
    unsigned long size = 0, alignment = 0, count = 1;
    for (; t->length && !is(*t, ",") && !is(*t, ")"); *t = next(*t)) {
        if (is(*t, ".align") && !size) // after the type, it is of what a pointer points to
            alignment = strtoul(next(*t).text, NULL, 0);
        else if (is(*t, "["))
            count = strtoul(next(*t).text, NULL, 0);
        else if (!size)
            size = type_bytes(*t);
    }
    alignment = SB_MAX(alignment, size);
    if (!size || !t->length || signature->count == SB_MAX_KERNEL_PARAMETERS ||
        SB_MAX(alignment, count) > SB_MAX_ARGUMENT_BYTES)
        return false;
    const size_t offset = align(signature->size_bytes, alignment);
    signature->parameters[signature->count++] =
        (struct sb_parameter){(uint16_t)offset, (uint16_t)(size * count), (uint16_t)alignment};
    signature->size_bytes = (uint32_t)(offset + size * count);
    return signature->size_bytes <= SB_MAX_ARGUMENT_BYTES;
}

bool sb_signature_read(sb_signature *signature, const char *ptx, const char *kernel,
                       sb_error *error)
{
    signature->count = signature->size_bytes = 0;
    token t = next((token){ptx, 0});
    while (t.length && !(is(t, ".entry") && is(next(t), kernel)))
        t = next(t);
    if (!t.length)
        return sb_fail(error, SB_ERROR_USAGE, "the PTX has no kernel named %s; is it extern \"C\"?",
                       kernel);
    t = next(next(t));
    if (!is(t, "(") || is(next(t), ")"))
        return true;
    while (!is(t, ")")) {
        t = next(t);
        if (!read_parameter(signature, &t))
            return sb_fail(error, SB_ERROR_UNSUPPORTED,
                           "cannot read the parameters of the kernel %s, of which there may be %d, "
                           "in %d bytes",
                           kernel, SB_MAX_KERNEL_PARAMETERS, SB_MAX_ARGUMENT_BYTES);
    }
    return true;
}

bool sb_signature_pack(const sb_signature *signature, sb_blob handles, sb_blob rest,
                       unsigned char *arguments, sb_error *error)
{
    if (handles.size > signature->size_bytes)
        return sb_fail(error, SB_ERROR_USAGE,
                       "the kernel has too few parameters for the pass's %zu uses",
                       handles.size / sizeof(uint64_t));
    memset(arguments, 0, signature->size_bytes);
    memcpy(arguments, handles.data, handles.size);
    size_t used = 0; // of `rest`
    for (uint32_t i = 0; i < signature->count; i++) {
        const struct sb_parameter *p = &signature->parameters[i];
        const size_t end = (size_t)p->offset_bytes + p->size_bytes;
        if (end <= handles.size)
            continue;
        // A struct may begin with the last of the handles.
        const size_t start = SB_MAX(p->offset_bytes, handles.size);
        const size_t from = align(used, p->alignment_bytes);
        used = from + end - start;
        if (used <= rest.size)
            memcpy(arguments + start, (const char *)rest.data + from, end - start);
    }
    return used <= rest.size ||
           sb_fail(error, SB_ERROR_USAGE,
                   "the kernel takes %zu bytes of parameters after the pass's uses, and was given "
                   "%zu",
                   used, rest.size);
}
