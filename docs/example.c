/* Lowers an Objective-C file, verifies and runs the IR, and matches it against the file's own CHECK
 * lines.
 *
 *   cc example.c $(pkg-config --cflags --libs arcrepro) -o example
 *   ./example list.m
 */
#include <arcrepro/arcrepro.h>
#include <stdio.h>

static ArcreproStatus report(const char *step, ArcreproResult *result) {
    ArcreproStatus status = result->status;
    fputs(result->diagnostics, stderr);
    printf("%s: %s\n", step, status == ARCREPRO_OK ? "yes" : "no");
    arcrepro_result_free(result);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: example FILE.m\n", stderr);
        return ARCREPRO_ERROR;
    }
    ArcreproLowering source = {.path = argv[1]};
    ArcreproResult *ir = arcrepro_lower(&source);
    if (ir->status != ARCREPRO_OK)
        return report("lowers", ir);
    ArcreproStatus status =
        report("sound", arcrepro_verify(ir->output, ir->output_length, &source));
    if (status == ARCREPRO_OK)
        status = report("survives", arcrepro_run(ir->output, ir->output_length, &source, NULL));
    if (status == ARCREPRO_OK)
        status = report("matches", arcrepro_match(argv[1], ir->output, NULL));
    arcrepro_result_free(ir);
    return status;
}
