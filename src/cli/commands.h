/* The commands. Each takes its own name as argv[0], and returns the exit status. */
#ifndef ISOBAKE_CLI_COMMANDS_H
#define ISOBAKE_CLI_COMMANDS_H

enum { EXIT_USAGE = 2 };

int command_serve(int argc, char **argv);
int command_push(int argc, char **argv);
int command_render(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_pack(int argc, char **argv);
int command_backup(int argc, char **argv);
int command_restore(int argc, char **argv);

#endif
