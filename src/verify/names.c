/* The names by which reports and baselines know faults and verdicts. */
#include "verify/verify.h"

static const struct {
    const char *name, *summary;
} fault_kinds[FAULT_KIND_COUNT] = {
    [FAULT_LEAK] = {"leak", "An object is retained and never released."},
    [FAULT_OVER_RELEASE] = {"over-release",
                            "An object is released more often than it is retained."},
    [FAULT_USE_AFTER_RELEASE] = {"use-after-release", "An object is used after its last release."},
    [FAULT_UNINITIALIZED] = {"uninitialised", "Uninitialised memory is retained or released."},
    [FAULT_WEAK_UNREGISTERED] = {"weak-unregistered",
                                 "A weak slot is used while it is not registered."},
    [FAULT_WEAK_REGISTERED_TWICE] = {"weak-registered-twice",
                                     "A registered weak slot is initialised."},
    [FAULT_WEAK_NOT_DESTROYED] = {"weak-not-destroyed", "A weak slot dies without destroyWeak."},
    [FAULT_HELPER_MISMATCH] = {"helper-mismatch",
                               "Helpers disagree with each other or with their creator."},
    [FAULT_USE_AFTER_DISPOSE] = {"use-after-dispose",
                                 "A block or a __block variable is used after its scope."},
    [FAULT_RESULT_COUNT] = {"result-count", "A result is returned at the wrong count."},
    [FAULT_ARGUMENT_COUNT] = {"argument-count",
                              "A consumed argument is passed at the wrong count."},
    [FAULT_UNBALANCED_POOL] = {"unbalanced-pool",
                               "An autorelease pool's push and pop do not match."},
    [FAULT_INVALID_IR] = {"invalid-ir", "A pass turns valid IR into invalid IR."},
    [FAULT_FUNCLET_MISSING] = {"funclet-missing", "A call in a funclet has no funclet bundle."},
    [FAULT_FUNCLET_STALE] = {"funclet-stale", "A call's bundle names a funclet that it is not in."},
    [FAULT_UNPROTECTED_USE] =
        {"unprotected-use", "An object that nothing holds is used after it may have been freed."},
    [FAULT_EARLY_RELEASE] =
        {"early-release",
         "An object with a precise lifetime, or one that a pool should keep, is given up early."},
    [FAULT_STALE_BYREF] =
        {"stale-byref",
         "A __block variable is written at the address that it had before it moved."},
    [FAULT_WEAK_ACCESS] = {"weak-access",
                           "A weak reference is not read or written where it should be."},
    [FAULT_WRONG_POOL] = {"wrong-pool", "A call runs in another autorelease pool than it should."},
    [FAULT_TAIL_CALL] = {"tail-call", "A tail call is given a stack slot."},
    [FAULT_ATTACHED_CALL] = {"attached-call",
                             "A call that returns no pointer has its result claimed."},
};

const char *fault_kind_name(FaultKind kind) {
    return fault_kinds[kind].name;
}

const char *fault_kind_summary(FaultKind kind) {
    return fault_kinds[kind].summary;
}

const char *soundness_name(Soundness soundness) {
    static const char *const names[] = {"sound", "faulty", "undecided"};
    return names[soundness];
}
