#include "harness.h"
#include "options/edition.h"
#include "support/file.h"

#include <string.h>

typedef struct {
    const char *name, *summary;
    double first, last;
    size_t flag; /* its offset in an Edition */
} Row;

static const Row changes[] = {
#define CHANGE(name, first, last, summary) {#name, summary, first, last, offsetof(Edition, name)},
#define FAULT(name, first, last, summary)
#include "options/changes.def"
};

static const Row faults[] = {
#define CHANGE(name, first, last, summary)
#define FAULT(name, first, last, summary)                                                          \
    {#name, summary, first, last, offsetof(Edition, fixes.name)},
#include "options/changes.def"
};

static bool has(const Edition *edition, const Row *row) {
    return *(const bool *)((const char *)edition + row->flag);
}

/* Edition spec, and those with one correction, count on it that clang 22 has no flag set. */
START_TEST(a_change_belongs_to_the_releases_that_it_spans) {
    for (const Row *row = changes; row < changes + COUNT(changes); row++) {
        ck_assert_msg(row->first <= row->last && (row->last < 22 || row->first > 22), "%s",
                      row->name);
        ck_assert_msg(has(edition_find("3.7"), row) == (row->first < 4), "%s", row->name);
        ck_assert_msg(!has(edition_find("22"), row) && !has(edition_find("spec"), row), "%s",
                      row->name);
    }
}
END_TEST

START_TEST(a_fault_is_fixed_in_spec_and_by_its_own_correction) {
    for (size_t i = 0; i < COUNT(faults); i++) {
        ck_assert(has(edition_find("spec"), &faults[i]));
        ck_assert(!has(edition_find("22"), &faults[i]) && !has(edition_find("3.7"), &faults[i]));
        ck_assert_str_eq(edition_with_correction(i)->name, faults[i].name);
        for (size_t j = 0; j < COUNT(faults); j++)
            ck_assert(has(edition_with_correction(i), &faults[j]) == (i == j));
    }
    ck_assert_ptr_null(edition_with_correction(COUNT(faults)));
}
END_TEST

START_TEST(the_manual_has_each_fault_with_its_releases) {
    Arena *arena = arena_create();
    Text page = text_new(arena);
    ck_assert(file_read("docs/faults.md", &page));
    for (char *end = page.data; (end = strchr(end, '\n'));)
        *end = ' ';
    const char *section = strstr(page.data, " ### ");
    for (const Row *row = faults; row < faults + COUNT(faults); row++) {
        const char *heading = arena_printf(arena, " ### %s  ", row->summary);
        ck_assert_msg(section && string_starts_with(section, heading), "next is%s", heading);
        const char *ranked = arena_printf(arena, " | [%s](#", row->summary);
        ck_assert_msg(strstr(page.data, ranked), "the ranking lacks: %s", row->summary);
        const char *versions =
            arena_printf(arena, "Versions %g to %g; `%s`", row->first, row->last, row->name);
        const char *found = strstr(section, versions);
        section = strstr(section + 1, " ### ");
        ck_assert_msg(found && (!section || found < section), "the page lacks: %s", versions);
    }
    ck_assert_msg(!section, "the table lacks%.60s", section);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(edition) {
    tcase_add_test(tests, a_change_belongs_to_the_releases_that_it_spans);
    tcase_add_test(tests, a_fault_is_fixed_in_spec_and_by_its_own_correction);
    tcase_add_test(tests, the_manual_has_each_fault_with_its_releases);
}
