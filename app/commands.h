// Each command takes its own name as argv[0] and returns the process's exit status.
#pragma once

int sb_command_view(int argc, char **argv);
int sb_command_convert(int argc, char **argv);
int sb_command_bench(int argc, char **argv);
int sb_command_gaps(int argc, char **argv);
int sb_command_graph(int argc, char **argv);
int sb_command_info(int argc, char **argv);
