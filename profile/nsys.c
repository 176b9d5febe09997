// The tables of an Nsight Systems export that belong to no one API.
#include "profile/nsys.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

static bool fail_with_sqlite(sb_nsys *nsys)
{
    return sb_check_interrupt(nsys->error) &&
           sb_fail(nsys->error, SB_ERROR_BAD_DATA, "SQLite cannot read it: %s",
                   sqlite3_errmsg(nsys->database));
}

// False for a view too. With no column, whether the table exists.
static bool has_column(const sb_nsys *nsys, const char *table, const char *column)
{
    return sqlite3_table_column_metadata(nsys->database, NULL, table, column, NULL, NULL, NULL,
                                         NULL, NULL) == SQLITE_OK;
}

static sqlite3_stmt *select_columns(const sb_nsys *nsys, const char *table, const char *columns)
{
    sqlite3_str *query = sqlite3_str_new(nsys->database);
    for (const char *before = "SELECT"; *columns; before = ",") {
        char column[64];
        const size_t length = strcspn(columns, " ");
        snprintf(column, sizeof column, "%.*s", (int)length, columns);
        columns += length + (columns[length] == ' ');
        sqlite3_str_appendf(query, has_column(nsys, table, column) ? "%s \"%w\"" : "%s NULL",
                            before, column);
    }
    sqlite3_str_appendf(query, " FROM \"%w\"", table);
    char *text = sqlite3_str_finish(query);
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(nsys->database, text, -1, &statement, NULL);
    sqlite3_free(text);
    return statement;
}

bool sb_nsys_read_table(sb_nsys *nsys, const char *table, const char *columns,
                        bool (*read_row)(sb_nsys *nsys, sqlite3_stmt *row))
{
    if (!has_column(nsys, table, NULL))
        return true;
    sqlite3_stmt *row = select_columns(nsys, table, columns);
    if (!row)
        return fail_with_sqlite(nsys);
    bool ok = true;
    int result = SQLITE_ROW;
    while (ok && (result = sqlite3_step(row)) == SQLITE_ROW)
        ok = sb_check_interrupt(nsys->error) && read_row(nsys, row);
    ok = ok && (result == SQLITE_DONE || fail_with_sqlite(nsys));
    sqlite3_finalize(row);
    return ok;
}

bool sb_nsys_period(sqlite3_stmt *row, sb_period *period)
{
    *period = (sb_period){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
    return period->end_ns != 0 && period->begin_ns <= period->end_ns &&
           period->begin_ns > -SB_TIME_LIMIT_NS && period->end_ns < SB_TIME_LIMIT_NS;
}

sb_name sb_nsys_string(const sb_nsys *nsys, sqlite3_stmt *row, int column)
{
    if (sqlite3_column_type(row, column) == SQLITE_NULL)
        return nsys->no_name;
    const sb_name name = sb_map_get(&nsys->strings, (uint64_t)sqlite3_column_int64(row, column));
    return name == SB_NONE ? nsys->no_name : name;
}

// A global id holds a thread in its lowest 24 bits, and a process in the next 24.
uint64_t sb_nsys_key(sqlite3_stmt *row, int process_column, int number_column)
{
    const uint64_t process = (uint64_t)sqlite3_column_int64(row, process_column) >> 24 & 0xFFFFFF;
    return process << 32 | (uint32_t)sqlite3_column_int64(row, number_column);
}

static const char *column_text(sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

// The CUDA runtime's functions are recorded with the version of their interface:
// cudaMemcpy_v3020. The driver's _v2 is part of the name.
static bool read_string(sb_nsys *nsys, sqlite3_stmt *row)
{
    const char *text = column_text(row, 1), *version = strrchr(text, '_');
    char shortened[128];
    if (strncmp(text, "cuda", 4) == 0 && version && version[1] == 'v' && strlen(version) >= 6 &&
        strspn(version + 2, "0123456789") == strlen(version + 2)) {
        snprintf(shortened, sizeof shortened, "%.*s", (int)(version - text), text);
        text = shortened;
    }
    sb_name name;
    return sb_names_add(&nsys->capture->names, text, &name, nsys->error) &&
           sb_map_set(&nsys->strings, (uint64_t)sqlite3_column_int64(row, 0), name, nsys->error);
}

static bool read_gpu(sb_nsys *nsys, sqlite3_stmt *row)
{
    sb_nsys_gpu gpu = {
        .id = (uint32_t)sqlite3_column_int(row, 0),
        .limits = {.sm_count = (uint32_t)sqlite3_column_int(row, 3),
                   .blocks_per_sm = (uint32_t)sqlite3_column_int(row, 4),
                   .warps_per_sm = (uint32_t)sqlite3_column_int(row, 5),
                   .registers_per_sm = (uint32_t)sqlite3_column_int(row, 6),
                   .shared_bytes_per_sm = (uint32_t)sqlite3_column_int(row, 7),
                   .shared_bytes_per_block = (uint32_t)sqlite3_column_int(row, 8)},
    };
    // A GPU that CUDA cannot see may give 0 as its ordinal, so the first to claim one keeps it.
    const uint32_t ordinal = (uint32_t)sqlite3_column_int(row, 2);
    const bool is_first = sqlite3_column_type(row, 2) != SQLITE_NULL &&
                          sb_map_get(&nsys->cuda_gpus, ordinal) == SB_NONE;
    return (!is_first || sb_map_set(&nsys->cuda_gpus, ordinal, gpu.id, nsys->error)) &&
           sb_names_add(&nsys->capture->names, column_text(row, 1), &gpu.name, nsys->error) &&
           sb_array_add(&nsys->gpus, gpu, nsys->error);
}

const sb_nsys_gpu *sb_nsys_find_gpu(const sb_nsys *nsys, uint32_t id)
{
    for (size_t i = 0; i < nsys->gpus.count; i++)
        if (nsys->gpus.items[i].id == id)
            return &nsys->gpus.items[i];
    return NULL;
}

static bool find_thread(sb_nsys *nsys, sqlite3_stmt *row, int column, uint32_t *lane)
{
    const uint64_t key = (uint64_t)sqlite3_column_int64(row, column) & 0xFFFFFFFFFFFF;
    *lane = sb_map_get(&nsys->lanes, key);
    if (*lane != SB_NONE)
        return true;
    char name[32];
    snprintf(name, sizeof name, "thread %u", (uint32_t)(key & 0xFFFFFF));
    return sb_capture_add_lane(nsys->capture, (sb_lane){0}, name, lane, nsys->error) &&
           sb_map_set(&nsys->lanes, key, *lane, nsys->error);
}

static bool read_thread_name(sb_nsys *nsys, sqlite3_stmt *row)
{
    uint32_t lane;
    if (!find_thread(nsys, row, 0, &lane))
        return false;
    nsys->capture->lanes.items[lane].name = sb_nsys_string(nsys, row, 1);
    return true;
}

static bool read_nvtx(sb_nsys *nsys, sqlite3_stmt *row)
{
    enum { // of ENUM_NSYS_EVENT_TYPE
        THREAD_NAME = 39,
        PUSH_POP = 59,
        START_END = 60,
        IMPORTED_PUSH_POP = 70,
        IMPORTED_START_END = 71
    };
    sb_capture *capture = nsys->capture;
    const int type = sqlite3_column_int(row, 2);
    sb_event range = {.name = sb_nsys_string(nsys, row, 5)};
    const bool is_range = type == PUSH_POP || type == START_END || type == IMPORTED_PUSH_POP ||
                          type == IMPORTED_START_END;
    if (type != THREAD_NAME && !(is_range && sb_nsys_period(row, &range.period)))
        return true;
    const char *text = column_text(row, 4);
    if (!find_thread(nsys, row, 3, &range.lane) ||
        (*text && !sb_names_add(&capture->names, text, &range.name, nsys->error)))
        return false;
    if (is_range)
        return sb_array_add(&capture->ranges, range, nsys->error);
    capture->lanes.items[range.lane].name = range.name;
    return true;
}

bool sb_nsys_add_call(sb_nsys *nsys, sqlite3_stmt *row, sb_map *correlations)
{
    sb_events *calls = &nsys->capture->calls;
    sb_event call = {.name = sb_nsys_string(nsys, row, 4)};
    if (!sb_nsys_period(row, &call.period))
        return true;
    const uint64_t key = sb_nsys_key(row, 2, 3);
    return find_thread(nsys, row, 2, &call.lane) &&
           ((uint32_t)key == 0 ||
            sb_map_set(correlations, key, (uint32_t)calls->count, nsys->error)) &&
           sb_array_add(calls, call, nsys->error);
}

static bool find_gpu_lane(sb_nsys *nsys, const sb_nsys_work *work, uint32_t *lane)
{
    // A thread's key leaves the top byte clear.
    const uint64_t tag = work->lane.kind * SB_API_COUNT + work->lane.api;
    const uint64_t key = tag << 56 | work->lane_key;
    *lane = sb_map_get(&nsys->lanes, key);
    if (*lane != SB_NONE)
        return true;
    char name[64];
    snprintf(name, sizeof name, "%s %u", work->lane_name, (uint32_t)work->lane_key);
    return sb_capture_add_lane(nsys->capture, work->lane,
                               work->is_numbered ? name : work->lane_name, lane, nsys->error) &&
           sb_map_set(&nsys->lanes, key, *lane, nsys->error);
}

bool sb_nsys_add_work(sb_nsys *nsys, sb_nsys_work work)
{
    sb_capture *capture = nsys->capture;
    if (work.call != SB_NONE) {
        work.event.has_launch = true;
        work.event.launch_lane = capture->calls.items[work.call].lane;
        work.event.launch_ns = capture->calls.items[work.call].period.end_ns;
    }
    const sb_nsys_gpu *known = sb_nsys_find_gpu(nsys, work.gpu_id);
    const char *name = known ? sb_capture_text(capture, known->name) : "";
    sb_capture_gpu *gpu = sb_capture_add_gpu(capture, work.gpu_id, name, nsys->error);
    return gpu && find_gpu_lane(nsys, &work, &work.event.lane) &&
           sb_array_add(&gpu->work, work.event, nsys->error);
}

// `parameters` are those of SQLite's URIs, and `setup` runs before the file is first read.
static bool open_as(sb_nsys *nsys, const char *path, const char *parameters, const char *setup)
{
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendall(text, "file:");
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) // SQLite's %c is Unicode
        sqlite3_str_appendf(text, *c >= 0x80 || strchr("%?#", *c) ? "%%%02X" : "%c", *c);
    sqlite3_str_appendf(text, "?%s", parameters);
    char *uri = sqlite3_str_finish(text);
    sqlite3_close(nsys->database);
    nsys->database = NULL;
    const int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI;
    const bool ok =
        uri && sqlite3_open_v2(uri, &nsys->database, flags, NULL) == SQLITE_OK &&
        sqlite3_db_config(nsys->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL) == SQLITE_OK &&
        sqlite3_exec(nsys->database, setup, NULL, NULL, NULL) == SQLITE_OK &&
        sqlite3_exec(nsys->database, "SELECT 1 FROM sqlite_master", NULL, NULL, NULL) == SQLITE_OK;
    sqlite3_free(uri);
    return ok;
}

static bool has_companion(const char *path, const char *suffix)
{
    char *companion = sqlite3_mprintf("%s%s", path, suffix);
    const bool exists = !companion || sb_path_exists(companion);
    sqlite3_free(companion);
    return exists;
}

// To read a database in WAL mode, SQLite makes a log and an index beside it, which a read-only
// folder forbids. With no log there, the file is all there is. With one, the index can be kept in
// memory by a connection that believes itself alone.
static bool open_database(sb_nsys *nsys, const char *path)
{
    const bool has_log = has_companion(path, "-wal");
    if (!has_log && !has_companion(path, "-journal"))
        return open_as(nsys, path, "immutable=1", "");
    return open_as(nsys, path, "", "") ||
           (has_log && open_as(nsys, path, "vfs=unix-none", "PRAGMA locking_mode=EXCLUSIVE"));
}

static bool open_export(sb_nsys *nsys, const char *path)
{
    char *resolved = sb_path_resolve(path, nsys->error);
    const bool ok = resolved && (open_database(nsys, resolved) || fail_with_sqlite(nsys));
    free(resolved);
    if (!ok)
        return false;
    return has_column(nsys, "StringIds", "value") ||
           sb_fail(nsys->error, SB_ERROR_UNSUPPORTED,
                   "it is a database, but no capture; " SB_CAPTURE_ADVICE);
}

bool sb_read_nsys(sb_capture *capture, const char *sqlite_path, sb_error *error)
{
    sb_nsys nsys = {.capture = capture, .error = error};
    const bool ok =
        open_export(&nsys, sqlite_path) &&
        sb_names_add(&capture->names, "(no name)", &nsys.no_name, error) &&
        sb_nsys_read_table(&nsys, "StringIds", "id value", read_string) &&
        sb_nsys_read_table(&nsys, "TARGET_INFO_GPU",
                           "id name cuDevice smCount maxBlocksPerSm maxWarpsPerSm "
                           "maxRegistersPerSm maxShmemPerSm maxShmemPerBlockOptin",
                           read_gpu) &&
        sb_nsys_read_table(&nsys, "ThreadNames", "globalTid nameId", read_thread_name) &&
        sb_nsys_read_table(&nsys, "NVTX_EVENTS", "start end eventType globalTid text textId",
                           read_nvtx) &&
        sb_nsys_read_cuda(&nsys) && sb_nsys_read_graphics(&nsys);

    sb_map *maps[] = {&nsys.strings,     &nsys.lanes,      &nsys.cuda_gpus,
                      &nsys.submissions, &nsys.queue_gpus, &nsys.queue_numbers};
    for (size_t i = 0; i < SB_COUNT(maps); i++)
        sb_map_free(maps[i]);
    for (sb_api api = 0; api < SB_API_COUNT; api++) {
        sb_map_free(&nsys.api_calls[api]);
        sb_map_free(&nsys.workloads[api]);
    }
    free(nsys.gpus.items);
    free(nsys.queue_calls.items);
    sqlite3_close(nsys.database);
    return ok;
}
