/* The typed grammar of generated programs. A rule is a piece of source with holes:
 *
 *   $object $box $int ...   a value of that sort          $same   a value of the rule's sort
 *   $Type                   the sort's name               $test   a condition that no jump leaves
 *   $variable $assignable   one in scope                  $place  any lvalue
 *   $outlet                 the address of a variable, for an out-parameter
 *   $new $byref $fixed $uncaptured $array                 declares a variable of that kind
 *   $element                an element of an array in scope
 *   $statements $jump                                     $body $loop $case $handler  in braces
 *   $closure                the braces of a function or block whose result has the sort
 *   $lambda $mutable        those of a lambda, whose captures are const, or are not
 *   $ready                  nothing; the rule's variables may be used from here on
 *   $result                 what `return` needs here
 *   $label $target          the rule's own label; one that `goto` can reach
 *   $name $own              a fresh name; the same one throughout the rule
 *   $constant $address      an integer that may fold; a pointer to characters that may
 *   $encoded $parameter     the name of any type; of one that a parameter can have
 *   $attribute $hint        one for a function; a pragma for a loop
 *
 * `$hole:sort` fills a hole at another sort than the rule's. */
#ifndef FUZZ_GRAMMAR_H
#define FUZZ_GRAMMAR_H

#include <stddef.h>

typedef enum {
    SORT_OBJECT,
    SORT_BOX,    /* an instance of a class with a property and methods for every sort */
    SORT_ACTION, /* a block without arguments or result */
    SORT_MAPPER, /* a block from object to object */
    SORT_INT,
    SORT_SLOT,   /* a struct of one strong field */
    SORT_PAIR,   /* of two */
    SORT_WATCH,  /* with a weak field */
    SORT_NEST,   /* with a struct, an array and a block */
    SORT_RECT,   /* a plain struct that is returned in memory */
    SORT_OWNER,  /* from here on, classes of C++: one whose special members are all written */
    SORT_RISKY,  /* with a destructor that may throw */
    SORT_LIGHT,  /* that is passed in registers all the same */
    SORT_SHAPE,  /* with bases, virtual functions and implicit members */
    SORT_HOLDER, /* an instance of a template */
    SORT_VOID,
    SORT_COUNT,
} Sort;

typedef struct {
    const char *hole, *type;
} SortNames;

extern const SortNames sort_names[SORT_COUNT];

typedef enum {
    RULE_VALUE,
    RULE_PLACE,
    RULE_STATEMENT,
    RULE_DECLARATION, /* a statement whose variable stays in scope */
    RULE_JUMP,
    RULE_DEFINITION,
    RULE_MEMBER,
    RULE_CONSTANT,
    RULE_ADDRESS,
    RULE_TYPE_NAME,
    RULE_PARAMETER_TYPE,
    RULE_ATTRIBUTE,
    RULE_LOOP_HINT,
} RuleKind;

/* What must hold for a rule to apply; but LEAF says that it always can, however deep. */
typedef enum {
    LEAF = 1,
    IN_LOOP = 2,
    BREAKABLE = 4,
    HAS_TARGET = 8,
    IN_HANDLER = 16,
    IN_METHOD = 32,
    MAY_THROW = 64,
    AT_TOP = 128, /* outside every expression */
    OPTIMIZED = 256,
    ONLY_C = 512,
} Condition;

typedef struct {
    RuleKind kind;
    unsigned sorts; /* a bit for each Sort that it serves */
    unsigned weight;
    unsigned conditions;
    const char *source;
} Rule;

/* A declaration that a program gets if it mentions the key. It is repeated for each sort. */
typedef struct {
    unsigned sorts;
    const char *key, *source;
} Declaration;

typedef struct {
    const Rule *rules;
    size_t rule_count;
    const Declaration *prelude; /* in order: each uses only those before it */
    size_t prelude_count;
} Grammar;

/* An Objective-C++ program draws on both. */
extern const Grammar objc_grammar, cxx_grammar;

#endif
