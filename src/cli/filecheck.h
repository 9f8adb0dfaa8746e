/* `arcrepro-filecheck` and `arcrepro filecheck`. Neither this nor what it calls needs LLVM. */
#ifndef CLI_FILECHECK_H
#define CLI_FILECHECK_H

/* Takes the arguments as main does, prints the result, and returns FileCheck's exit status. */
int filecheck_command(int argc, char **argv);

#endif
