/* Calls and invokes. */
#ifndef VERIFY_MODEL_CALL_H
#define VERIFY_MODEL_CALL_H

#include "verify/model/machine.h"

/* What happens whether the call returns or throws, and then what happens if it returns. */
void call_begin(Machine *m);
void call_finish(Machine *m);
bool call_may_throw(const Step *step);

#endif
