/* What the IR alone says of a global variable: its scalars, and what may read them. Nothing here
 * fails. */
#ifndef EXECUTE_PROGRAM_VARIABLE_H
#define EXECUTE_PROGRAM_VARIABLE_H

#include "execute/program/program.h"

/* A scalar of a variable, or a byte of it that belongs to none. */
typedef struct {
    uint64_t offset, size;
    ShapeKind kind;
    bool is_padding;
} Scalar;

Scalar variable_scalar_at(const Program *program, const Symbol *variable, uint64_t offset);

/* Some bytes that may be read, and the instruction or constant that names the variable for that. */
typedef struct {
    uint64_t start, end;
    LLVMValueRef user;
} Reading;

typedef VEC(Reading) ReadingVec;

/* Leaves out a load that only gets what its own block has just stored. */
const ReadingVec *variable_readings(Program *program, const Symbol *variable);
/* Whether any code may read some of these bytes. */
bool variable_may_be_read(Program *program, const Symbol *variable, uint64_t offset, uint64_t size);

#endif
