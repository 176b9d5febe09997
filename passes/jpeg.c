#include "passes/jpeg.h"

#include <string.h>

extern const sb_cuda_code jpeg_cu;

enum {
    ROW_ALIGNMENT = 256,
    UNIT_ROWS = 16 // a codec may touch the whole of a unit at the edge
};

static size_t align(size_t size_bytes)
{
    return SB_DIVIDE_UP(size_bytes, ROW_ALIGNMENT) * ROW_ALIGNMENT;
}

size_t sb_jpeg_lay_out(sb_planes *planes, uint32_t width, uint32_t height, bool halved_across,
                       bool halved_down, const uint8_t *memory)
{
    *planes = (sb_planes){
        .width = width,
        .height = height,
        .color = {.red_share = 0.299F, .blue_share = 0.114F, .full_range = true, .bits = 8},
        .on_device = true,
        .luma_row_bytes = (uint32_t)align(width),
        .chroma_row_bytes = (uint32_t)align((width + halved_across) >> halved_across),
        .halved_across = halved_across,
        .halved_down = halved_down,
        .siting_across = 1,
        .siting_down = 1,
    };
    const size_t rows = (size_t)SB_DIVIDE_UP(height, UNIT_ROWS) * UNIT_ROWS;
    size_t size_bytes = 0;
    for (int i = 0; i < 3; i++) {
        planes->first_sample[i] = memory ? memory + size_bytes : NULL;
        size_bytes += i == 0 ? rows * planes->luma_row_bytes
                             : (rows >> halved_down) * planes->chroma_row_bytes;
    }
    return size_bytes;
}

// The chunks follow, and are not copied.
static size_t copied_bytes(size_t file_bytes)
{
    return align(sizeof(sb_jpeg_upload) + file_bytes);
}

size_t sb_jpeg_upload_bytes(size_t file_bytes)
{
    return copied_bytes(file_bytes) +
           align(SB_DIVIDE_UP(file_bytes, SB_SCAN_CHUNK_BYTES) * sizeof(sb_scan_chunk));
}

// As Annex C of the standard numbers the codes.
static bool build_table(sb_scan_table *table, const sb_huffman_table *stored)
{
    uint32_t code = 0, index = 0;
    for (uint32_t i = 0; i < 16; i++, code *= 2) {
        table->offsets[i] = index - code;
        code += stored->counts[i];
        index += stored->counts[i];
        if (code >= 2U << i)
            return false;
        table->limits[i] = code << (15 - i);
    }
    memcpy(table->symbols, stored->symbols, sizeof table->symbols);
    return true;
}

bool sb_jpeg_upload_init(sb_jpeg_upload *upload, void *on_device, const sb_baseline *jpeg,
                         const void *file)
{
    const uint32_t luma_blocks = 1U << (jpeg->halved_across + jpeg->halved_down);
    const uint32_t scan_bytes = (uint32_t)(jpeg->size_bytes - 2 - jpeg->scan_offset);
    uint8_t *there = on_device;
    *upload = (sb_jpeg_upload){
        .scan.luma_blocks = luma_blocks,
        .scan.block_count = jpeg->unit_count * (luma_blocks + 2),
        .scan.size_bytes = scan_bytes,
        .scan.chunk_count = SB_DIVIDE_UP(scan_bytes, SB_SCAN_CHUNK_BYTES),
        .scan.bytes = there + offsetof(sb_jpeg_upload, file) + jpeg->scan_offset,
        .scan.chunks = (sb_scan_chunk *)(there + copied_bytes(jpeg->size_bytes)),
        .scan.is_whole = &upload->is_whole,
        .on_device = on_device,
        .file_bytes = jpeg->size_bytes,
    };
    memcpy(upload->file, file, jpeg->size_bytes);
    bool ok = true;
    for (int i = 0; ok && i < 6; i++)
        ok = build_table(&upload->scan.tables[i / 2][i % 2], &jpeg->tables[i / 2][i % 2]);
    return ok;
}

bool sb_jpeg_upload_send(const sb_jpeg_upload *upload, sb_cuda_stream stream, sb_error *error)
{
    return sb_cuda_stream_copy(stream, upload->on_device, upload, copied_bytes(upload->file_bytes),
                               error);
}

typedef struct checking {
    struct sb_scan_list list;
    uint32_t count, most_chunks;
} checking;

static void launch_check(sb_pass *pass, const void *data)
{
    const checking *c = data;
    const sb_kernel guess = {&jpeg_cu, "guess_scans", {64, 1, 1}};
    const sb_kernel settle = {&jpeg_cu, "settle_scans", {512, 1, 1}};
    sb_pass_launch(pass, &guess, sb_groups_for(c->most_chunks, c->count, guess.threads),
                   SB_BLOB(c->list));
    sb_pass_launch(pass, &settle, (VkExtent3D){1, c->count, 1}, SB_BLOB(c->list));
}

void sb_add_jpeg_check(sb_graph *graph, sb_jpeg_upload *const *uploads, uint32_t count)
{
    checking c = {.count = count};
    for (uint32_t i = 0; i < count; i++) {
        c.list.scans[i] = uploads[i]->on_device;
        c.most_chunks = SB_MAX(c.most_chunks, uploads[i]->scan.chunk_count);
    }
    sb_graph_add_pass(
        graph, &(sb_pass_desc){"check JPEG", SB_CUDA, .run = launch_check, SB_BLOB(c), true});
}

typedef struct packing {
    struct sb_pack_parameters parameters;
    bool is_cube;
} packing;

static void launch_pack(sb_pass *pass, const void *data)
{
    const packing *p = data;
    const sb_kernel kernel = {&jpeg_cu, p->is_cube ? "pack_cube" : "pack_picture", {32, 8, 1}};
    const VkExtent3D blocks = sb_groups_for(SB_DIVIDE_UP(p->parameters.width, 2),
                                            SB_DIVIDE_UP(p->parameters.height, 2), kernel.threads);
    sb_pass_launch(pass, &kernel, blocks, SB_BLOB(p->parameters));
}

void sb_add_jpeg_pack(sb_graph *graph, const sb_jpeg_pack_job *job)
{
    const sb_planes *planes = job->planes;
    const VkExtent3D cell = sb_resource_extent(job->image, job->mip);
    packing p = {
        {(uint8_t *)planes->first_sample[0], (uint8_t *)planes->first_sample[1],
         (uint8_t *)planes->first_sample[2], planes->luma_row_bytes, planes->chroma_row_bytes,
         planes->width, planes->height, cell.width, cell.height, planes->width / cell.width},
        sb_resource_describe(job->image)->cube,
    };
    memset(p.parameters.cells, job->grid ? SB_JPEG_GAP : (int)job->face, sizeof p.parameters.cells);
    for (uint32_t face = 0; job->grid && face < SB_FACE_COUNT; face++) {
        const struct sb_grid_cell place = job->grid->faces[face];
        p.parameters.cells[place.row * job->grid->columns + place.column] =
            (uint8_t)(face + (place.upside_down ? SB_JPEG_UPSIDE_DOWN : 0));
    }
    const sb_pass_desc pass = {
        .name = "pack JPEG",
        .executor = SB_CUDA,
        .uses = {{job->image, SB_ACCESS_STORAGE_READ, job->mip}},
        .run = launch_pack,
        .data = SB_BLOB(p),
        .keep = true,
    };
    sb_graph_add_pass(graph, &pass);
}
