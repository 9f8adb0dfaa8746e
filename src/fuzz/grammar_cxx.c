/* What Objective-C++ adds to the grammar. The rules of Objective-C serve the classes too. */
#include "fuzz/rules.h"

static const Rule rules[] = {
    /* References and temporaries. */
    {RULE_VALUE, ANY, 4, 0, "copy_of<$Type>($same)"},
    {RULE_VALUE, ANY, 3, 0, "(($Type)look_$Type($same))"},
    {RULE_VALUE, ANY, 3, 0, "(($Type)moved($assignable))"},
    {RULE_VALUE, ANY, 2, 0, "$Type()"},
    {RULE_VALUE, ANY, 2, 0, "static_cast<$Type>($same)"},
    {RULE_VALUE, ANY, 1, 0, "last_of($object, (int)$int, $same)"},
    {RULE_VALUE, ANY, 2, 0, "(Wrapper<$Type>{$same}.value)"},
    {RULE_VALUE, ANY, 1, 0, "(Wrapper<$Type>{$same}.take())"},
    {RULE_VALUE, ANY, 1, 0, "fallback_$Type()"},
    {RULE_VALUE, ANY, 1, MAY_THROW, "($int ? $same : throw (int)$int)"},
    {RULE_VALUE, RECORDS, 1, 0, "$Type{}"},
    {RULE_VALUE, RETAINABLE | INT, 3, 0, "($place = $same)"},
    {RULE_VALUE, RECORDS, 3, 0, "($assignable = $same)"},
    {RULE_VALUE, RETAINABLE, 1, 0, "(($Type)nullptr)"},
    {RULE_VALUE, VOID, 3, 0, "((void)look_id($object))"},
    {RULE_PLACE, ANY, 2, 0, "place_$Type()"},
    {RULE_PLACE, ANY, 1, 0, "($int ? place_$Type() : *cell_$Type())"},
    {RULE_DECLARATION, ANY, 4, 0, "auto &&$fixed = ($Type)$same;"},
    {RULE_DECLARATION, RECORDS | INT, 4, 0, "const $Type &$fixed = $same;"},
    {RULE_DECLARATION, RETAINABLE, 3, 0, "const __strong $Type &$fixed = $same;"},
    {RULE_DECLARATION, ANY, 2, 0, "auto &$new = place_$Type();"},
    {RULE_DECLARATION, ANY, 2, 0, "$Type $new{$same};"},
    {RULE_DECLARATION, ANY, 1, 0, "static $Type $new = $same;"},
    {RULE_STATEMENT, ANY, 3, 0, "look_$Type($same);"},
    {RULE_STATEMENT, ANY, 2, 0, "sink_$Type(($Type)$same);"},

    /* Classes. */
    {RULE_VALUE, OWNER, 10, 0, "Owner($object)"},
    {RULE_VALUE, OWNER, 4, 0, "Owner{$object, $int}"},
    {RULE_VALUE, RISKY, 12, 0, "Risky{$object}"},
    {RULE_VALUE, LIGHT, 12, 0, "Light($object)"},
    {RULE_VALUE, HOLDER, 12, 0, "Holder($object)"},
    {RULE_VALUE, SLOT, 2, 0, "Slot($shape)"},
    {RULE_VALUE, OBJECT, 3, 0, "$owner.get()"},
    {RULE_VALUE, OBJECT, 2, 0, "$owner.watched"},
    {RULE_VALUE, OBJECT, 3, 0, "$risky.get()"},
    {RULE_VALUE, OBJECT, 2, 0, "$risky.item"},
    {RULE_VALUE, OBJECT, 2, 0, "$light.get()"},
    {RULE_VALUE, OBJECT, 2, 0, "$shape.get()"},
    {RULE_VALUE, OBJECT, 2, 0, "((id)Holder($holder))"},
    {RULE_VALUE, OBJECT, 1, 0, "cell_Shape()->get()"},
    {RULE_VALUE, INT, 3, 0, "($owner ? 1 : 0)"},
    {RULE_VALUE, INT, 1, 0, "$holder.count"},
    {RULE_VALUE, VOID, 2, 0, "use_Owner($object)"},
    {RULE_VALUE, VOID, 2, 0, "mingle($light, $object, $risky, $owner)"},
    {RULE_PLACE, OBJECT, 2, 0, "$assignable:owner.item"},
    {RULE_DECLARATION, CLASSES, 4, 0, "$Type $new;"},
    {RULE_DECLARATION, CLASSES, 1, 0, "$Type $array[3];"},
    {RULE_DECLARATION, CLASSES, 1, 0, "$Type $array[3] = {$same};"},
    {RULE_DECLARATION, OWNER, 4, 0, "Owner $new($object, $int);"},

    /* Lambdas. One that captures by reference does not outlive its expression. */
    {RULE_VALUE, ANY, 3, 0, "([=]() -> $Type $lambda())"},
    {RULE_VALUE, ANY, 3, 0, "([&]() -> $Type $mutable())"},
    {RULE_VALUE, ANY, 1, 0, "([=]($Type $new) mutable -> $Type $mutable($same))"},
    {RULE_VALUE, ANY, 1, 0, "([=](auto $new) -> $Type $lambda(get_$Type()))"},
    {RULE_VALUE, ANY, 2, 0, "invoke([=]() -> $Type $lambda)"},
    {RULE_VALUE, ANY, 2, 0, "([$own = ($Type)$same]() -> $Type { return $own; }())"},
    {RULE_VALUE, ACTION, 15, 0, "((Action)[=]$lambda:void)"},
    {RULE_VALUE, MAPPER, 10, 0, "((Mapper)[=](id $new:object) -> id $lambda:object)"},
    {RULE_STATEMENT, VOID, 2, 0, "{\nauto $own = [=]$lambda;\nrun_now($own);\n$own();\n}"},

    /* Statements, allocation and exceptions. */
    {RULE_STATEMENT, ANY, 2, 0, "for (const auto &$fixed : many_$Type()) $loop"},
    {RULE_STATEMENT, ANY, 1, 0, "for ($Type $new : many_$Type()) $loop"},
    {RULE_STATEMENT, OBJECTS | OWNER, 2, 0, "if ($Type $new = $same) $body"},
    {RULE_STATEMENT, OBJECTS | OWNER, 1, 0, "while ($Type $new = get_$Type()) $loop"},
    {RULE_STATEMENT, ANY, 2, 0, "delete new $Type(($Type)$same);"},
    {RULE_STATEMENT, ANY, 1, 0, "delete[] new $Type[2];"},
    {RULE_STATEMENT, ANY, 1, 0, "delete[] new $Type[3]{$same};"},
    {RULE_VALUE, VOID, 1, 0, "delete new Owner($object)"},
    {RULE_STATEMENT, VOID, 3, MAY_THROW, "try $body catch (...) $body"},
    {RULE_STATEMENT, RECORDS | INT, 2, MAY_THROW, "try $body catch (const $Type &$fixed) $body"},
    {RULE_STATEMENT, RECORDS | INT, 1, MAY_THROW, "try $body catch ($Type $new) $body"},
    {RULE_JUMP, RECORDS | INT, 3, MAY_THROW, "throw ($Type)$same;"},

    /* Definitions. */
    {RULE_DEFINITION, ANY, 2, 0, "$Type $name($Type $new) noexcept $closure"},
    {RULE_DEFINITION, RECORDS, 2, 0, "$Type $name(const $Type &$fixed, $Type &&$new) $closure"},
    {RULE_DEFINITION, ANY, 1, 0, "$Type $name = pass_$Type($variable);"},
    {RULE_DEFINITION, ANY, 5, 0,
     "template <class T> T $own(T $new) $closure\n$Type $name() {\nreturn $own(get_$Type());\n}"},
    {RULE_DEFINITION, ANY, 6, 0,
     "struct $own {\n$Type first;\nid second;\nRisky third;\n$own($Type $new)$ready : "
     "first(pass_$Type($variable)), "
     "second(Owner($variable:object).get()) $closure:void\n~$own() noexcept(false) "
     "$closure:void\n};\nvoid $name() {\n"
     "$own made(get_$Type()), other(made);\nother = made;\n}"},
    {RULE_DEFINITION, ANY, 3, 0,
     "struct $own : Owner {\n$Type kept;\n$Type change($Type $new) $closure\n};\n$Type $name($own "
     "given) {\nreturn $own(moved(given)).change(given.kept);\n}"},
    {RULE_DEFINITION, ANY & ~RISKY, 2, 0,
     "struct $own : Shape {\n$Type kept;\nid get() const override;\n};\nid $own::get() const "
     "$closure:object"},
};

static const Declaration prelude[] = {
    {VOID, "moved(", "template <class T> T &&moved(T &value) { return static_cast<T &&>(value); }"},
    {VOID, "Wrapper<",
     "template <class T> struct Wrapper { typedef T Type; T value; T take() { return moved(value); "
     "} };"},
    {VOID, "Range<", "template <class T> struct Range { ~Range(); T *begin(); T *end(); };"},
    {ANY, "look_$Type", "const Wrapper<$Type>::Type &look_$Type(const Wrapper<$Type>::Type &);"},
    {ANY, "sink_$Type", "void sink_$Type(Wrapper<$Type>::Type &&);"},
    {ANY, "place_$Type", "Wrapper<$Type>::Type &place_$Type();"},
    {ANY, "many_$Type", "Range<$Type> many_$Type();"},
    {ANY, "fallback_$Type", "$Type fallback_$Type(const Owner & = Owner(), $Type = get_$Type());"},
    {VOID, "mingle(", "void mingle(Light, " CONSUMED " id, Risky, const Owner &);"},
    {VOID, "copy_of<", "template <class T> T copy_of(const T &value) { return value; }"},
    {VOID, "invoke(", "template <class F> auto invoke(F code) { return code(); }"},
    {VOID, "last_of(",
     "template <class T> T last_of(T value) { return value; }\n"
     "template <class T, class... Rest> auto last_of(T &&, Rest &&...rest) { return "
     "last_of(static_cast<Rest &&>(rest)...); }"},
};

const Grammar cxx_grammar = {rules, COUNT(rules), prelude, COUNT(prelude)};
