// Each file format's decoder and encoder. Private to image/.
#pragma once

#include "image/decoding.h"
#include "image/sheet.h"

bool sb_jpeg_decode(sb_blob file, sb_decoding *decoding, sb_error *error);
bool sb_png_decode(sb_blob file, sb_decoding *decoding, sb_error *error);
bool sb_tiff_decode(sb_blob file, sb_decoding *decoding, sb_error *error);
bool sb_radiance_decode(sb_blob file, sb_decoding *decoding, sb_error *error);
bool sb_webp_decode(sb_blob file, sb_decoding *decoding, sb_error *error);
bool sb_heif_decode(sb_blob file, sb_decoding *decoding, sb_error *error);
bool sb_exr_decode(sb_blob file, sb_decoding *decoding, sb_error *error);

// For the formats that have no end mark: these fail if the last row is not there.
bool sb_radiance_check_end(sb_blob file, sb_error *error);
bool sb_exr_check_end(sb_blob file, sb_error *error);

bool sb_jpeg_encode(const sb_encoding *encoding, sb_error *error);
bool sb_png_encode(const sb_encoding *encoding, sb_error *error);
bool sb_radiance_encode(const sb_encoding *encoding, sb_error *error);
bool sb_exr_encode(const sb_encoding *encoding, sb_error *error);
