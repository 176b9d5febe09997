#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/process.h"

static atomic_bool interrupted;

// Makes every write to a standard stream fail.
static void block_stream(int stream)
{
    const int descriptor = open("/dev/null", O_RDONLY);
    if (descriptor >= 0 && descriptor != stream) {
        dup2(descriptor, stream);
        close(descriptor);
    }
}

// A write to a pipe that no one reads would outlast Ctrl-C. The standard streams are shared with
// the shell, so they cannot be made non-blocking. The write restarts after this, and then fails.
static void give_up_on_full_pipes(int signal_number)
{
    (void)signal_number;
    const int saved_errno = errno;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (poll(&(struct pollfd){stream, POLLOUT}, 1, 200) == 0)
            block_stream(stream);
    alarm(1);
    errno = saved_errno;
}

static void set_handler(int signal_number, void (*handler)(int), int flags)
{
    sigaction(signal_number,
              &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART | flags}, NULL);
}

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = true;
    set_handler(SIGALRM, give_up_on_full_pipes, 0);
    alarm(1);
}

// Unlike SIG_IGN, this is not passed on to other programs.
static void do_nothing(int signal_number)
{
    (void)signal_number;
}

static bool is_ignored(int signal_number)
{
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void sb_process_begin(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            block_stream(stream);

    set_handler(SIGINT, note_interrupt, (int)SA_RESETHAND);
    set_handler(SIGTERM, note_interrupt, (int)SA_RESETHAND);
    set_handler(SIGXCPU, note_interrupt, 0); // comes every second, until the hard limit
    if (!is_ignored(SIGHUP))                 // as by nohup
        set_handler(SIGHUP, note_interrupt, 0);
    if (!is_ignored(SIGPIPE))
        set_handler(SIGPIPE, do_nothing, 0);
    set_handler(SIGXFSZ, do_nothing, 0);
}

void sb_process_end_if_unread(void)
{
    struct pollfd output = {STDOUT_FILENO};
    if (poll(&output, 1, 0) == 1 && output.revents & (POLLERR | POLLHUP) && !is_ignored(SIGPIPE)) {
        set_handler(SIGPIPE, SIG_DFL, 0);
        raise(SIGPIPE);
    }
}

bool sb_interrupted(void)
{
    return interrupted;
}

bool sb_check_interrupt(sb_error *error)
{
    return !(interrupted || sb_cancelled()) || sb_fail(error, SB_ERROR_INTERRUPTED, "interrupted");
}
