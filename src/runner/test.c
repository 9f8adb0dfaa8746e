#include "runner/test.h"

TestOutcome test_outcome_new(Verdict verdict, const char *reason) {
    return (TestOutcome){.verdict = verdict,
                         .reason = reason,
                         .command = "",
                         .output = "",
                         .warnings = "",
                         .edition = "",
                         .mended = ""};
}

const VerdictFacts *verdict_facts(Verdict verdict) {
    static const VerdictFacts facts[] = {
        [VERDICT_PASS] = {"pass", "PASS", TALLY_PASSED, STATUS_OK},
        [VERDICT_EXPECTED_FAILURE] = {"xfail", "XFAIL", TALLY_PASSED, STATUS_OK},
        [VERDICT_SKIP] = {"skip", "SKIP", TALLY_SKIPPED, STATUS_OK},
        [VERDICT_UNDECIDED] = {"undecided", "UNDECIDED", TALLY_UNDECIDED, STATUS_UNDECIDED},
        [VERDICT_FAIL] = {"fail", "FAIL", TALLY_FAILED, STATUS_FINDING},
        [VERDICT_UNEXPECTED_PASS] = {"xpass", "XPASS", TALLY_FAILED, STATUS_FINDING},
        [VERDICT_CRASH] = {"crash", "FAIL", TALLY_FAILED, STATUS_FINDING},
        [VERDICT_TIMEOUT] = {"timeout", "FAIL", TALLY_FAILED, STATUS_FINDING},
        [VERDICT_ERROR] = {"error", "FAIL", TALLY_FAILED, STATUS_ERROR},
    };
    return &facts[verdict];
}

const char *tally_name(Tally tally) {
    static const char *const names[] = {[TALLY_PASSED] = "passed",
                                        [TALLY_FAILED] = "failed",
                                        [TALLY_SKIPPED] = "skipped",
                                        [TALLY_UNDECIDED] = "undecided"};
    return names[tally];
}
