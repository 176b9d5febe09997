#include "image/baseline.h"

#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include "base/macros.h"

static bool copy_table(JHUFF_TBL *const *tables, int number, sb_huffman_table *copy)
{
    const JHUFF_TBL *table = number < NUM_HUFF_TBLS ? tables[number] : NULL;
    if (table) {
        memcpy(copy->counts, table->bits + 1, sizeof copy->counts);
        memcpy(copy->symbols, table->huffval, sizeof copy->symbols);
    }
    return table;
}

bool sb_baseline_describe(j_decompress_ptr header, sb_blob file, sb_baseline *jpeg)
{
    if (header->jpeg_color_space != JCS_YCbCr || header->data_precision != 8 ||
        header->arith_code || jpeg_has_multiple_scans(header))
        return false;
    for (int i = 0; i < 3; i++) {
        const jpeg_component_info *component = header->cur_comp_info[i];
        if (component != &header->comp_info[i] ||
            SB_MAX(component->h_samp_factor, component->v_samp_factor) > (i == 0 ? 2 : 1) ||
            component->quant_tbl_no >= NUM_QUANT_TBLS ||
            !header->quant_tbl_ptrs[component->quant_tbl_no] ||
            !copy_table(header->dc_huff_tbl_ptrs, component->dc_tbl_no, &jpeg->tables[i][0]) ||
            !copy_table(header->ac_huff_tbl_ptrs, component->ac_tbl_no, &jpeg->tables[i][1]))
            return false;
    }
    jpeg->width = header->image_width;
    jpeg->height = header->image_height;
    jpeg->halved_across = header->max_h_samp_factor == 2;
    jpeg->halved_down = header->max_v_samp_factor == 2;
    jpeg->unit_count = SB_DIVIDE_UP(jpeg->width, 8U << jpeg->halved_across) *
                       SB_DIVIDE_UP(jpeg->height, 8U << jpeg->halved_down);
    jpeg->restart_interval = header->restart_interval;
    jpeg->scan_offset = file.size - header->src->bytes_in_buffer;
    return true;
}

bool sb_baseline_find_end(sb_blob file, sb_baseline *jpeg)
{
    const uint8_t *start = file.data, *last = start + file.size - 1;
    const uint32_t expected =
        jpeg->restart_interval ? (jpeg->unit_count - 1) / jpeg->restart_interval : 0;
    uint32_t restarts = 0;
    for (const uint8_t *at = start + jpeg->scan_offset;
         at < last && (at = memchr(at, 0xFF, (size_t)(last - at))); at += 2) {
        if (at[1] == JPEG_EOI) {
            jpeg->size_bytes = (size_t)(at + 2 - start);
            return restarts == expected;
        }
        if (at[1] != 0 && at[1] != JPEG_RST0 + restarts++ % 8)
            return false;
    }
    return false;
}
