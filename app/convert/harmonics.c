// The .json of --to irradiance, which states its own convention.
#include <math.h>

#include "app/convert/lighting.h"
#include "shaders/light_parameters.h"

static const char head[] =
    "{\n"
    "  \"convention\": \"Irradiance over pi, at the unit normal (x, y, z), is the sum of "
    "coefficients[i] * basis[i], in linear RGB. The basis is real and orthonormal, without the "
    "Condon-Shortley phase. The axes are the cube's: the panorama's centre is +z, +x is to its "
    "right, and +y is up.\",\n"
    "  \"basis\": [\n"
    "    \"0.28209479\",\n"
    "    \"0.48860251 * y\",\n"
    "    \"0.48860251 * z\",\n"
    "    \"0.48860251 * x\",\n"
    "    \"1.09254843 * x * y\",\n"
    "    \"1.09254843 * y * z\",\n"
    "    \"0.31539157 * (3 * z * z - 1)\",\n"
    "    \"1.09254843 * x * z\",\n"
    "    \"0.54627422 * (x * x - y * y)\"\n"
    "  ],\n"
    "  \"coefficients\": [\n";

bool sb_convert_write_harmonics(const char *path, const sb_image *row, double exposure_stops,
                                sb_error *error)
{
    const float *rgba = row->pixels;
    for (int i = 0; i < 4 * SB_HARMONIC_COUNT; i++)
        if (i % 4 < 3 && !isfinite(rgba[i]))
            return sb_fail(error, SB_ERROR_LIMIT,
                           "cannot write %s: the sum of its light is past what a float holds",
                           path);
    sb_output output;
    if (!sb_output_open(&output, path, error))
        return false;
    const double gain = exp2(exposure_stops);
    fputs(head, output.stream);
    for (int i = 0; i < SB_HARMONIC_COUNT; i++, rgba += 4)
        fprintf(output.stream, "    [%.7g, %.7g, %.7g]%s\n", gain * rgba[0], gain * rgba[1],
                gain * rgba[2], i + 1 < SB_HARMONIC_COUNT ? "," : "");
    fputs("  ]\n}\n", output.stream);
    return sb_output_commit(&output, error);
}
