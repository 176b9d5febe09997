#include "assets/sky/map.h"

#include "base/thread.h"

typedef struct fill_job {
    map *table;
    float (*function)(float x_km, float z_km);
} fill_job;

static void fill_row(void *data, size_t row)
{
    const fill_job *job = data;
    const map *table = job->table;
    const float step_km = 2 * table->reach_km / (float)table->size;
    float *values = table->values + row * (size_t)table->size;
    for (int i = 0; i < table->size; i++)
        values[i] = job->function((float)i * step_km - table->reach_km,
                                  (float)row * step_km - table->reach_km);
}

void map_fill(map *table, float (*function)(float x_km, float z_km))
{
    sb_parallel_for((size_t)table->size, sb_core_count(), fill_row, &(fill_job){table, function});
}

float map_at(const map *table, float x_km, float z_km)
{
    const float scale = (float)table->size / (2 * table->reach_km), last = (float)table->size - 2;
    const float u = SB_CLAMP((x_km + table->reach_km) * scale, 0.0f, last);
    const float v = SB_CLAMP((z_km + table->reach_km) * scale, 0.0f, last);
    const float *south = table->values + (size_t)v * (size_t)table->size + (size_t)u;
    const float *north = south + table->size;
    const float s = u - floorf(u);
    return mix(mix(south[0], south[1], s), mix(north[0], north[1], s), v - floorf(v));
}
