/* Checks that a file which was parsed after shared headers would, alone, have reached the same
 * headers in the same state. It replays the file's include directives in order, with a stack of the
 * files that are open. Each directive must lie in its file's preamble, and is one of three things:
 *
 *     the next shared header         it is matched, and the stack is kept for warnings' notes
 *     an #import of a matched one    it does nothing
 *     any other file                 it is entered, and may be left only if it is all preamble
 *
 * No macro that is defined or tested on the way may be one that the headers mention. The replay
 * ends when every shared header is matched. Any failure abandons sharing. */
#include "frontend/shared_headers/validate.h"

#include "frontend/shared_headers/manifest.h"
#include "frontend/shared_headers/preamble.h"

#include <limits.h>
#include <string.h>

typedef VEC(SourceLoc) IncludeStack;

/* A file on the way to the shared headers. */
typedef struct {
    CXFile file;
    Preamble preamble;
    SourceLoc reached; /* the last line of it that comes before a shared header */
} Level;

typedef struct {
    Importer *im;
    VEC(Level *) stack;
    VEC(Level *) levels;       /* also those that have been left */
    VEC(IncludeStack) matches; /* how each of the shared includes is reached */
} Walk;

static void require(const Walk *walk, bool condition, const char *reason) {
    if (!condition)
        importer_abandon_sharing(walk->im, reason);
}

static const char *const other_preamble = "it does not open with them";

static void enter(Walk *walk, CXFile file) {
    Importer *im = walk->im;
    require(walk, !manifest_file_name(im->shared, file), other_preamble);
    for (size_t i = 0; i < walk->stack.count; i++)
        require(walk, !clang_File_isEqual(walk->stack.items[i]->file, file), other_preamble);
    size_t size;
    const char *text = clang_getFileContents(im->source, file, &size);
    /* A system header would pass that quality on to what it includes. */
    require(walk,
            text &&
                !clang_Location_isInSystemHeader(clang_getLocationForOffset(im->source, file, 0)),
            other_preamble);
    Level *level = ARENA_BOX(im->scratch, Level, file, preamble_read(im->scratch, text, size),
                             .reached.file = importer_file_name(im, file));
    vec_push(im->scratch, &walk->stack, level);
    vec_push(im->scratch, &walk->levels, level);
}

static void require_unused(const Walk *walk, const Preamble *preamble, size_t word_count) {
    for (size_t i = 0; i < word_count; i++)
        if (!map_get(&walk->im->shared->unused, preamble->words.items[i]))
            importer_abandon_sharing(walk->im,
                                     arena_printf(walk->im->arena, "they may notice the macro '%s'",
                                                  preamble->words.items[i]));
}

static Level *return_to(Walk *walk, CXFile file) {
    while (!clang_File_isEqual(vec_last(&walk->stack)->file, file)) {
        Level *left = walk->stack.items[--walk->stack.count];
        require(walk, walk->stack.count && left->preamble.is_whole, other_preamble);
        require_unused(walk, &left->preamble, left->preamble.words.count);
        left->reached.line = UINT_MAX;
    }
    return vec_last(&walk->stack);
}

/* Moves on to the directive, which must be part of its file's preamble. */
static const PreambleInclude *reach(Walk *walk, CXCursor inclusion) {
    Importer *im = walk->im;
    CXFile file;
    unsigned offset;
    clang_getFileLocation(clang_getCursorLocation(inclusion), &file, NULL, NULL, &offset);
    Level *level = return_to(walk, file);
    for (size_t i = 0; i < level->preamble.includes.count; i++) {
        const PreambleInclude *include = &level->preamble.includes.items[i];
        if (include->offset != offset)
            continue;
        require_unused(walk, &level->preamble, include->word_count);
        level->reached =
            import_location(im, clang_getLocationForOffset(im->source, file, include->name_offset));
        return include;
    }
    importer_abandon_sharing(im, other_preamble);
}

static void follow(Walk *walk, CXCursor inclusion) {
    Importer *im = walk->im;
    const PreambleInclude *include = reach(walk, inclusion);
    CXFile target = clang_getIncludedFile(inclusion);
    const char *name = string_take(im->scratch, clang_getFileName(target));
    const SharedInclude *shared = im->shared->includes.items;
    for (size_t i = 0; i < walk->matches.count; i++)
        if (include->is_import && string_equal(shared[i].file, name))
            return;
    const SharedInclude *due = &shared[walk->matches.count];
    if (!string_equal(due->directive, include->directive) || !string_equal(due->file, name)) {
        enter(walk, target);
        return;
    }
    IncludeStack stack = {0};
    for (size_t i = 0; i < walk->stack.count; i++)
        vec_push(im->scratch, &stack, walk->stack.items[i]->reached);
    vec_push(im->scratch, &walk->matches, stack);
}

typedef struct {
    const SharedHeaders *shared;
    bool is_found;
} RereadSearch;

static void find_reread(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    RereadSearch *search = data;
    CXFileUniqueID identity = {0};
    clang_getFileUniqueID(file, &identity);
    for (size_t i = 0; i < search->shared->includes.count; i++)
        search->is_found |=
            memcmp(&identity, &search->shared->includes.items[i].identity, sizeof identity) == 0;
}

static bool precedes_a_header(const Walk *walk, SourceLoc loc) {
    for (size_t i = 0; i < walk->levels.count; i++) {
        SourceLoc reached = walk->levels.items[i]->reached;
        if (string_equal(reached.file, loc.file) && loc.line <= reached.line)
            return true;
    }
    return false;
}

/* Whether the warning may have another text, notes or place in the order without sharing. */
static bool may_differ_alone(const Walk *walk, const Diagnostic *diagnostic) {
    static const char *const marks[] = {"(unnamed ", "(anonymous ", "could not pop"};
    const SharedHeaders *shared = walk->im->shared;
    for (size_t i = 0; i < COUNT(marks); i++)
        if (strstr(diagnostic->message, marks[i]))
            return true;
    SourceLoc loc = diagnostic->loc;
    return diagnostic->kind != DIAG_NOTE && loc.file &&
           (map_get(&shared->files_by_name, loc.file) ||
            (shared->warnings.count && precedes_a_header(walk, loc)));
}

static void repeat(Diagnostics *diags, const Diagnostic *diagnostic) {
    diag_report(diags, diagnostic->kind, diagnostic->loc, "%s", diagnostic->message);
}

static void repeat_warnings(const Walk *walk, Diagnostics *diags) {
    const SharedHeaders *shared = walk->im->shared;
    for (size_t i = 0; i < shared->warnings.count; i++) {
        const SharedWarning *warning = &shared->warnings.items[i];
        if (!warning->include) {
            repeat(diags, &warning->diagnostic);
            continue;
        }
        const IncludeStack *stack = &walk->matches.items[warning->include - 1];
        for (size_t j = 0; j < stack->count; j++)
            diag_report(diags, DIAG_NOTE, stack->items[j],
                        INCLUDE_NOTE "%s:%u:", stack->items[j].file, stack->items[j].line);
    }
}

/* Warnings about the flags come from both parses. */
static bool is_repeated(const SharedHeaders *shared, const Diagnostic *diagnostic) {
    for (size_t i = 0; !diagnostic->loc.file && i < shared->warnings.count; i++)
        if (diagnostic->kind != DIAG_NOTE &&
            string_equal(shared->warnings.items[i].diagnostic.message, diagnostic->message))
            return true;
    return false;
}

void shared_headers_validate(Importer *im, const Scan *scan, Diagnostics *diags) {
    Walk walk = {.im = im};
    Diagnostics own = diag_new(im->scratch);
    require(&walk, parse_report(im->source, im->options, im->shared, &own), "there are errors");

    size_t due = im->shared->includes.count;
    enter(&walk, im->main_file);
    for (size_t i = 0; i < scan->inclusions.count && walk.matches.count < due; i++)
        follow(&walk, scan->inclusions.items[i]);
    require(&walk, walk.matches.count == due, other_preamble);
    RereadSearch search = {.shared = im->shared};
    clang_getInclusions(im->source, find_reread, &search);
    require(&walk, !search.is_found, "one of them has no guard");

    repeat_warnings(&walk, diags);
    for (size_t i = 0; i < own.list.count; i++) {
        require(&walk, !may_differ_alone(&walk, &own.list.items[i]), "a warning may concern them");
        if (!is_repeated(im->shared, &own.list.items[i]))
            repeat(diags, &own.list.items[i]);
    }
}

/* With shared headers, libclang does not list a struct that is defined in passing, as in a cast.
 * Whether an @implementation comes before it decides that one's encodings. */
void shared_headers_validate_records(Importer *im, const CursorVec *all) {
    size_t first = 0;
    while (first < all->count && !cursor_is_implementation(all->items[first]))
        first++;
    for (size_t i = 0; first < all->count && i < im->records.count; i++) {
        CXCursor definition = im->records.items[i];
        const RecordDecl *record = cursor_map_get(&im->decls, clang_getCanonicalCursor(definition));
        if (!record->definitions_before &&
            clang_getCursorLexicalParent(definition).kind == CXCursor_TranslationUnit &&
            !importer_is_shared(im, clang_getCursorLocation(definition)) &&
            cursor_comes_before(all->items[first], definition))
            importer_abandon_sharing(im, "it defines a struct in passing");
    }
}
