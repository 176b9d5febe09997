// nvjpeg.c, for a build without nvjpeg.h. No codec can be made, so only the first is ever called.
#include "passes/nvjpeg.h"

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

bool sb_nvjpeg_load(sb_error *error)
{
    return sb_fail(error, SB_ERROR_UNSUPPORTED, "this program was built without nvjpeg.h");
}

// clang-format off
sb_nvjpeg *sb_nvjpeg_create(const sb_nvjpeg_desc *desc, sb_error *error) { sb_nvjpeg_load(error); return NULL; }
void sb_nvjpeg_destroy(sb_nvjpeg *codec) {}
uint32_t sb_nvjpeg_decoder_count(const sb_nvjpeg *codec) { return 0; }
bool sb_nvjpeg_admit(sb_nvjpeg *codec, const sb_jpeg_upload *upload) { return false; }
void sb_add_nvjpeg_decode(sb_graph *graph, sb_nvjpeg *codec, sb_nvjpeg_job *const *jobs, uint32_t count) {}
void sb_add_nvjpeg_encode(sb_graph *graph, sb_nvjpeg *codec, sb_nvjpeg_job *job) {}
// clang-format on
// NOLINTEND(misc-unused-parameters)
