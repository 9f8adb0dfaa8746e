#include "update/mark.h"

#include "update/fingerprints.h"

static const char *const level_names[] = {[UPDATE_EXACT] = "exact", [UPDATE_ARC] = "arc"};

bool update_level_find(const char *name, UpdateLevel *level) {
    *level = string_equal(name, level_names[UPDATE_ARC]) ? UPDATE_ARC : UPDATE_EXACT;
    return string_equal(name, level_names[*level]);
}

static bool read_setting(const char *setting, Mark *mark) {
    Span value = span_of(setting);
    unsigned number = 0;
    if (span_take(&value, "format=")) {
        bool is_known =
            string_to_unsigned(value.start, &number) && number && number <= MARK_WITH_RECORD;
        mark->format = is_known ? (MarkFormat)number : MARK_ABSENT;
        return is_known;
    }
    if (span_take(&value, "level="))
        return update_level_find(value.start, &mark->level);
    if (span_take(&value, "wrote=")) {
        mark->record = value.start;
        return fingerprints_are_well_formed(mark->record);
    }
    if (string_equal(setting, "functions=some"))
        return mark->is_partial = true;
    if (!span_take(&value, "as="))
        return false;
    mark->edition = edition_find(value.start);
    return mark->edition != NULL;
}

static const char *find_mark(const Text *source) {
    return strstr(source->data, UPDATE_MARK " format=");
}

bool mark_is_in(const Text *source) {
    return find_mark(source) != NULL;
}

bool mark_read(Arena *arena, const char *path, const Text *source, Diagnostics *diags, Mark *mark) {
    *mark = (Mark){.edition = edition_default()};
    const char *start = find_mark(source);
    if (!start)
        return true;
    start += strlen(UPDATE_MARK " ");
    char *rest = arena_strndup(arena, start, strcspn(start, "\r\n"));
    for (const char *setting; (setting = strsep(&rest, " \t"));)
        if (*setting && !read_setting(setting, mark)) {
            diag_report(diags, DIAG_ERROR, (SourceLoc){.file = path},
                        "its checks were written with '%.40s', which this release does not know",
                        setting);
            return false;
        }
    if (mark->format == MARK_WITH_RECORD && !mark->record) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = path},
                    "its mark has lost the 'wrote=' that tells update's lines from yours; restore "
                    "it, or change the mark to format=1 to have them told by their form");
        return false;
    }
    return true;
}

const char *mark_spell(Arena *arena, const Mark *mark) {
    Text text = text_new(arena);
    text_printf(&text, UPDATE_MARK " format=%d level=%s", (int)mark->format,
                level_names[mark->level]);
    if (mark->edition != edition_default())
        text_printf(&text, " as=%s", mark->edition->name);
    text_printf(&text, "%s wrote=%s", mark->is_partial ? " functions=some" : "", mark->record);
    return text.data;
}
