# A script for embed.cmake. Writes `source`, which defines `symbol` as an sb_blob of `file`'s bytes.
# A zero follows them, so that text is a string.
file(SIZE ${file} size)
file(SHA256 ${file} hash)
string(SUBSTRING ${hash} 0 16 hash)

if(as_array)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
    set(definition "static const union { unsigned char bytes[${size} + 1]; uint64_t aligned; }
${symbol}_bytes = {{${bytes}0}};")
else() # GNU's assembler takes a megabyte at once, where a compiler takes seconds over an array.
    if(windows)
        set(enter ".section .rdata,\\\"dr\\\"")
        set(leave ".text")
    else()
        set(enter ".pushsection .rodata\\n.hidden ${symbol}_bytes")
        set(leave ".popsection")
    endif()
    set(definition "__asm__(\"${enter}\\n.balign 16\\n\"
        \".globl ${symbol}_bytes\\n${symbol}_bytes:\\n\"
        \".incbin \\\"${file}\\\"\\n.byte 0\\n${leave}\");
extern const char ${symbol}_bytes;")
endif()

file(WRITE ${source} "#include <skybridge/base.h>
#ifdef __cplusplus
extern \"C\" {
#endif
${definition}
extern const sb_blob ${symbol};
const sb_blob ${symbol} = {&${symbol}_bytes, ${size}, UINT64_C(0x${hash})};
#ifdef __cplusplus
}
#endif
")
