#include <errno.h>
#include <string.h>

#include "app/cli.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/file.h"
#include "base/process.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"view", sb_command_view, "show a panorama as a skybox (the default command)"},

    {"convert", sb_command_convert, "make cube maps, panoramas, views and lighting"},

    {"bench", sb_command_bench, "measure what interop costs on this GPU"},

    {"gaps", sb_command_gaps, "say where the GPU sat idle in a capture"},

    {"graph", sb_command_graph, "print a frame's batches, barriers and timeline values"},

    {"info", sb_command_info, "list devices, paths and kernels"},
};

static void print_help(void)
{
    puts("Usage: skybridge [COMMAND] [OPTIONS]\n\n"
         "A Vulkan renderer whose frame graph runs CUDA kernels as passes.\n\nCommands:");
    for (size_t i = 0; i < SB_COUNT(commands); i++)
        printf("  %-9s %s\n", commands[i].name, commands[i].summary);
    puts("\nskybridge COMMAND --help lists a command's options.\n"
         "Exit status: 0 done, 1 failed, 2 bad usage.");
}

static int dispatch(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "";
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help();
        return SB_EXIT_DONE;
    }
    const char *names[SB_COUNT(commands) + 1] = {0};
    for (size_t i = 0; i < SB_COUNT(commands); i++) {
        if (strcmp(word, commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
        names[i] = commands[i].name;
    }

    // Any other word belongs to the viewer, unless it is a command mistyped.
    const char *meant = *word == '-' || strpbrk(word, "./") ? NULL : sb_suggest(word, names);
    if (meant && !sb_path_exists(word)) {
        sb_say("unknown command '%s'; did you mean '%s'?", word, meant);
        return SB_EXIT_USAGE;
    }
    static char view[] = "view";
    argv[0] = view;
    return commands[0].run(argc, argv);
}

int main(int argc, char **argv)
{
    sb_process_begin();
    const int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        const int cause = errno;
        sb_process_end_if_unread();
        sb_say("cannot write to standard output: %s",
               sb_interrupted() ? "interrupted" : strerror(cause));
        return SB_EXIT_FAILED;
    }
    return status;
}
