#include "cli/filecheck.h"
#include "support/time_limit.h"

#include <signal.h>

int main(int argc, char **argv) {
    /* A closed pipe is then a failed write, which leaves the verdict in the exit status. */
    signal(SIGPIPE, SIG_IGN);
    step_begin((StepLimit){CLOCK_OF_COMMAND, time_limit()});
    return filecheck_command(argc, argv);
}
