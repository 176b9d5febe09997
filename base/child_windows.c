#include "base/child.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/calls_windows.h"
#include "base/process.h"
#include "base/text.h"

enum {
    POLL_MS = 50,
    LINGER_MS = 5000
};

// A child gets one line, which its C library splits. There a backslash is special only in a run
// that ends at a quote.
static wchar_t *join(const char *const *arguments)
{
    size_t most_bytes = 1;
    for (size_t i = 0; arguments[i]; i++)
        most_bytes += 2 * strlen(arguments[i]) + 3;
    char *line = calloc(most_bytes, 1), *end = line;
    for (; line && *arguments; arguments++) {
        *end++ = '"';
        for (const char *next = *arguments; *next; *end++ = *next++) {
            const char after_run = next[strspn(next, "\\")];
            if (after_run == '"' || after_run == '\0')
                *end++ = '\\';
        }
        *end++ = '"';
        *end++ = arguments[1] ? ' ' : '\0';
    }
    wchar_t *wide = line ? sb_wide(line) : NULL;
    free(line);
    return wide;
}

// It is suspended, so that it starts no child of its own before it is in a job.
static bool spawn(const char *const *arguments, HANDLE log, PROCESS_INFORMATION *child)
{
    // Or CreateProcessW would run a file of that name in the working folder.
    SetEnvironmentVariableW(L"NoDefaultCurrentDirectoryInExePath", L"1");
    STARTUPINFOW start = {
        .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = log, .hStdError = log};
    wchar_t *line = join(arguments);
    const bool ok =
        line && CreateProcessW(NULL, line, NULL, NULL, TRUE, CREATE_SUSPENDED | CREATE_NO_WINDOW,
                               NULL, NULL, &start, child);
    free(line);
    return ok;
}

static DWORD see_through(PROCESS_INFORMATION child)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    AssignProcessToJobObject(job, child.hProcess);
    ResumeThread(child.hThread);
    while (WaitForSingleObject(child.hProcess, POLL_MS) == WAIT_TIMEOUT)
        if (sb_interrupted())
            TerminateJobObject(job, 1);
    DWORD status = 1;
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(job);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return status;
}

// What the child started, such as the host of its console, may hold the log a little longer, and
// until then no one can read it.
static void await_release(const char *log_path)
{
    for (int waited_ms = 0; waited_ms < LINGER_MS; waited_ms += POLL_MS) {
        HANDLE log = sb_open_existing(log_path, GENERIC_READ, FILE_SHARE_READ);
        if (log != INVALID_HANDLE_VALUE)
            CloseHandle(log);
        if (log != INVALID_HANDLE_VALUE || GetLastError() != ERROR_SHARING_VIOLATION)
            return;
        Sleep(POLL_MS);
    }
}

bool sb_child_run(const char *const *arguments, const char *log_path, sb_error *error)
{
    wchar_t *wide = sb_wide_path(log_path);
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, .bInheritHandle = TRUE};
    HANDLE log = wide ? CreateFileW(wide, GENERIC_WRITE, FILE_SHARE_READ, &inherited, CREATE_ALWAYS,
                                    FILE_ATTRIBUTE_NORMAL, NULL)
                      : INVALID_HANDLE_VALUE;
    free(wide);
    if (log == INVALID_HANDLE_VALUE)
        return sb_fail_with_windows(error, "write", log_path);

    PROCESS_INFORMATION child;
    if (!spawn(arguments, log, &child)) {
        const bool is_missing = GetLastError() == ERROR_FILE_NOT_FOUND;
        sb_fail_with_windows(error, "run", arguments[0]);
        error->status = is_missing ? SB_ERROR_UNSUPPORTED : error->status;
        CloseHandle(log);
        return false;
    }
    CloseHandle(log);
    const DWORD status = see_through(child);
    await_release(log_path);
    return sb_check_interrupt(error) &&
           (status == 0 || sb_fail(error, SB_ERROR_IO, "%s exited with %lu", arguments[0], status));
}

// Each user's temporary folder is private already.
char *sb_scratch_folder_create(sb_error *error)
{
    wchar_t wide_parent[MAX_PATH + 1];
    char *parent = GetTempPathW(SB_COUNT(wide_parent), wide_parent) ? sb_narrow(wide_parent) : NULL;
    char *path =
        parent ? sb_text_format(error, "%sskybridge-%016" PRIx64, parent, sb_random_name()) : NULL;
    wchar_t *wide = path ? sb_wide_path(path) : NULL;
    if (!wide || !CreateDirectoryW(wide, NULL)) {
        sb_fail_with_windows(error, "make a folder in", parent ? parent : "%TEMP%");
        free(path);
        path = NULL;
    }
    free(wide);
    free(parent);
    return path;
}

void sb_scratch_folder_destroy(char *path)
{
    wchar_t list[MAX_PATH + 1] = L""; // it ends with two zeros
    if (path && MultiByteToWideChar(CP_UTF8, 0, path, -1, list, MAX_PATH))
        SHFileOperationW(
            &(SHFILEOPSTRUCTW){.wFunc = FO_DELETE, .pFrom = list, .fFlags = FOF_NO_UI});
    free(path);
}
