#include "cli/filecheck.h"

#include <signal.h>

int main(int argc, char **argv) {
    /* A closed pipe is then a failed write, which leaves the verdict in the exit status. */
    signal(SIGPIPE, SIG_IGN);
    return filecheck_command(argc, argv);
}
