#include "base/process.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/calls_windows.h"
#include "base/cancel.h"

// Neither cmd nor PowerShell expands *.jpg. This has the C library do it, before main.
int _dowildcard = -1; // NOLINT(bugprone-reserved-identifier): mingw-w64 names it

static atomic_bool interrupted;
static UINT earlier_code_page;

// Looks beside the program and in System32, and never in the working folder.
void *sb_library_open(const char *name, sb_error *error)
{
    HMODULE library = LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!library) {
        sb_fail_with_windows(error, "load", name);
        error->status = SB_ERROR_UNSUPPORTED;
    }
    return library;
}

bool sb_library_find(void *library, const char *name, void *function)
{
    const FARPROC address = GetProcAddress(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

// The console outlives us, and is the shell's.
static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(earlier_code_page);
}

// This has a thread of its own.
static BOOL WINAPI note_interrupt(DWORD event)
{
    const bool is_first = !atomic_exchange(&interrupted, true);
    // When the console closes, Windows waits a few seconds for this to return, and then ends the
    // process. Those seconds are main's, to stop in.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    if (!is_first)
        SetConsoleOutputCP(earlier_code_page);
    return is_first;
}

void sb_process_begin(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    // printf would write a byte at a time, and a console may not join a character up again.
    setvbuf(stdout, NULL, _IOFBF, 1 << 20);
    setvbuf(stderr, NULL, _IOFBF, 1 << 12);
    earlier_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

// Windows has no SIGPIPE.
void sb_process_end_if_unread(void)
{
}

void sb_process_set_default(const char *variable, const char *value)
{
    if (!GetEnvironmentVariableA(variable, NULL, 0))
        SetEnvironmentVariableA(variable, value);
}

const char *sb_system_caveat(void)
{
    return "CUDA on Windows has never run on a real machine, only against stand-ins for the "
           "drivers.";
}

bool sb_interrupted(void)
{
    return interrupted;
}

bool sb_check_interrupt(sb_error *error)
{
    return !(interrupted || sb_cancelled()) || sb_fail(error, SB_ERROR_INTERRUPTED, "interrupted");
}

int sb_terminal_columns(FILE *stream)
{
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr)
    CONSOLE_SCREEN_BUFFER_INFO info;
    DWORD mode;
    if (!GetConsoleMode(console, &mode))
        return 0;
    if (!GetConsoleScreenBufferInfo(console, &info)) // standard input
        return 80;
    // Whoever asks is about to draw, with escape sequences.
    SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    return info.srWindow.Right - info.srWindow.Left + 1;
}

bool sb_terminal_use_utf8(void)
{
    return true;
}

int sb_terminal_character_columns(uint32_t code)
{
    const bool is_hangul = code >= 0xAC00 && code <= 0xD7A3;
    if (is_hangul || (code >= 0x1F300 && code <= 0x3FFFF)) // emoji, and rare ideographs
        return 2;
    WORD kind = 0;
    if (code <= 0xFFFF)
        GetStringTypeW(CT_CTYPE3, &(wchar_t){(wchar_t)code}, 1, &kind);
    if (kind & C3_HALFWIDTH)
        return 1;
    if (kind & (C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA))
        return 2;
    return kind & C3_NONSPACING && !(kind & C3_ALPHA) && code >= 0x300 ? 0 : 1;
}
