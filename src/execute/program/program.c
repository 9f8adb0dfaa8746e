/* Loading does what a linker and the runtime's start-up would. Classes and methods are found by
 * their symbols' names, which are alike in every version of a runtime's metadata. */
#include "execute/program/program.h"

#include "ir/contents.h"
#include "ir/operation.h"
#include "tree/outline.h"
#include "tree/unit.h"

#include <stdlib.h>
#include <string.h>

static const char *after_prefix(const char *name, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (string_starts_with(name, prefixes[i]))
            return name + strlen(prefixes[i]);
    return NULL;
}

Class *program_class(Program *program, const char *name) {
    Class *class = map_get(&program->classes, name);
    if (class)
        return class;
    class = ARENA_BOX(program->arena, Class, arena_strdup(program->arena, name), key_of_text(name),
                      .declaration = map_get(&program->declarations->classes, name));
    map_put(program->arena, &program->classes, name, class);
    if (class->declaration && class->declaration->superclass)
        class->superclass = program_class(program, class->declaration->superclass->runtime_name);
    return class;
}

Symbol *class_own_method(Program *program, const Class *class, bool is_instance,
                         const char *selector) {
    static const char none;
    Map *known = (Map *)&class->methods[is_instance];
    void *method = map_get(known, selector);
    if (!method) {
        method = map_get(&program->methods,
                         method_key_of(program->arena, is_instance, class->name, selector));
        map_put(program->arena, known, selector, method ? method : &none);
    }
    return method == &none ? NULL : method;
}

Symbol *class_find_method(Program *program, Class *class, bool is_instance, const char *selector) {
    Symbol *method = NULL;
    for (; class && !method; class = class->superclass) {
        method = class_own_method(program, class, is_instance, selector);
        if (class->declaration ? !class->declaration->impl : !class->superclass)
            break;
    }
    return method;
}

const IvarDecl *program_ivar(const Program *program, const char *name) {
    size_t length = strcspn(name, ".");
    const ClassDecl *interface = map_get_bytes(&program->declarations->classes, name, length);
    if (!interface || !name[length])
        return NULL;
    const char *ivar = name + length + 1;
    return map_get_bytes(&interface->ivars_by_name, ivar, strcspn(ivar, "."));
}

typedef struct {
    const char *class_name, *selector;
    bool is_instance;
} MethodName;

/* GNUstep's _i_Class_Category_selector_ is ambiguous, so a class that the source has is preferred.
 */
static bool parse_gnu_method(const Program *program, const char *name, MethodName *method) {
    bool is_parsed = false;
    for (const char *end = name[3] ? strchr(name + 4, '_') : NULL; end;
         end = strchr(end + 1, '_')) {
        const char *selector = strchr(end + 1, '_');
        if (!selector)
            break;
        MethodName parsed = {arena_strndup(program->arena, name + 3, end - name - 3), selector + 1,
                             name[1] == 'i'};
        const char *key =
            method_key_of(program->arena, parsed.is_instance, parsed.class_name, parsed.selector);
        if (!is_parsed || map_get(&program->declarations->bodies, key))
            *method = parsed;
        is_parsed = true;
    }
    return is_parsed;
}

static bool parse_method(const Program *program, const char *name, MethodName *method) {
    if (string_starts_with(name, "_i_") || string_starts_with(name, "_c_"))
        return parse_gnu_method(program, name, method);
    const char *space = strchr(name, ' ');
    bool is_thunk;
    const char *end = name + method_name_length(name, &is_thunk);
    if (!space || !strchr("+-", *name) || name[1] != '[' || end <= space || is_thunk)
        return false;
    *method = (MethodName){arena_strndup(program->arena, name + 2, strcspn(name + 2, "( ")),
                           arena_strndup(program->arena, space + 1, (size_t)(end - space) - 2),
                           *name == '-'};
    return true;
}

static const char *body_key(const Program *program, const char *name) {
    MethodName method;
    return parse_method(program, name, &method) ? method_key_of(program->arena, method.is_instance,
                                                                method.class_name, method.selector)
                                                : name;
}

/* A block's function is named __OWNER_block_invoke, with the length before a method's name. */
static const Body *find_block_owner(const Program *program, const char *name, const char *suffix) {
    const char *owner = name + strspn(name, "_");
    owner = owner > name + 2 ? name + 2 : owner;
    owner += strspn(owner, "0123456789");
    const char *written = arena_strndup(program->arena, owner, suffix > owner ? suffix - owner : 0);
    const Body *body =
        declarations_body(program->declarations, body_key(program, written + (*written == '\01')));
    return body ? body : declarations_body(program->declarations, "");
}

static bool is_cxx(const Program *program) {
    return program->declarations->unit && program->declarations->unit->outlines;
}

static bool is_called_by_another(LLVMValueRef function) {
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (ir_is_call(user) && LLVMGetCalledValue(user) == function &&
            function_of(user) != function)
            return true;
    }
    return false;
}

/* A thunk whose offset varies, a part of a coroutine, or what leads to a thread-local variable. */
static bool is_cxx_helper(const char *name) {
    return string_starts_with(name, "_ZT") || (string_starts_with(name, "_Z") && strchr(name, '.'));
}

/* Whether it is a constructor or a destructor that must begin or end some owning member. */
static bool answers_for_members(const Symbol *symbol) {
    const Prototype *prototype = symbol->body ? symbol->body->prototype : NULL;
    const Type *type = prototype_begins_or_ends(prototype) ? prototype->parent : NULL;
    bool has_owner = false;
    for (uint64_t offset = 0; type && !has_owner && offset < type->size && offset < PAGE_SIZE;) {
        Leaf leaf = leaf_at(type, offset);
        has_owner = leaf.type && type_is_nontrivial(leaf.type);
        offset += leaf.size;
    }
    return has_owner;
}

static void describe_cxx_function(const Program *program, Symbol *symbol) {
    LLVMValueRef function = symbol->value;
    symbol->is_initializer = string_starts_with(symbol->name, "_GLOBAL__");
    if (symbol->is_initializer)
        symbol->body = declarations_body(program->declarations, "");
    if (string_starts_with(symbol->name, "_ZThn")) {
        char *target = NULL;
        symbol->thunk_offset = strtoull(symbol->name + strlen("_ZThn"), &target, 10);
        symbol->body = declarations_body(
            program->declarations, arena_printf(program->arena, "_Z%s", target + (*target == '_')));
    }
    if (symbol->role == ROLE_FUNCTION && is_cxx_helper(symbol->name) &&
        !(symbol->thunk_offset && symbol->body))
        symbol->role = ROLE_HELPER;
    symbol->is_inner =
        symbol->role == ROLE_FUNCTION && string_starts_with(symbol->name, "_Z") &&
        (symbol_is_local(function) || LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage) &&
        is_called_by_another(function) && !answers_for_members(symbol);
}

/* By the Itanium ABI's name, Microsoft's, or that of a C struct's helper. An ordinary function
 * whose name happens to end so has a significant address. */
static bool is_destructor(const Symbol *symbol) {
    const char *name = symbol->name;
    if (!string_starts_with(name, "_Z"))
        return string_starts_with(name, "??1") || string_starts_with(name, "__destructor_");
    if (!string_ends_with(name, "Ev") ||
        LLVMGetUnnamedAddress(symbol->value) != LLVMGlobalUnnamedAddr)
        return false;
    for (const char *at = strchr(name, 'D'); at; at = strchr(at + 1, 'D'))
        if (at[1] >= '0' && at[1] <= '2' && (at[2] == 'B' || string_equal(at + 2, "Ev")))
            return true;
    return false;
}

static void describe_function(Program *program, Symbol *symbol) {
    LLVMLinkage linkage = LLVMGetLinkage(symbol->value);
    const char *name = symbol->name, *block_suffix = strstr(name, "_block_invoke");
    MethodName method;
    symbol->is_function = true;
    symbol->is_defined = !LLVMIsDeclaration(symbol->value);
    symbol->is_destructor = is_destructor(symbol);
    symbol->runtime = runtime_call_find(name);
    symbol->body = *name ? declarations_body(program->declarations, body_key(program, name)) : NULL;
    if (!symbol->body && block_suffix) {
        symbol->role = ROLE_BLOCK;
        symbol->body = find_block_owner(program, name, block_suffix);
    } else if (parse_method(program, name, &method)) {
        symbol->role = ROLE_METHOD;
        symbol->class = program_class(program, method.class_name);
        symbol->selector = method.selector;
        symbol->is_instance_method = method.is_instance;
        if (symbol->is_defined)
            map_put(program->arena, &program->methods, body_key(program, name), symbol);
    } else if (!symbol->body && linkage != LLVMExternalLinkage &&
               (string_starts_with(name, "__") || strchr(".?+-", *name))) {
        symbol->role = ROLE_HELPER;
    }
    if (is_cxx(program))
        describe_cxx_function(program, symbol);
    if (symbol->is_defined && linkage != LLVMAvailableExternallyLinkage)
        vec_push(program->arena, &program->functions, symbol);
}

static const char *ivar_name_of(const Symbol *symbol) {
    static const char *const prefixes[] = {"OBJC_IVAR_$_", "__objc_ivar_offset_value_",
                                           "__objc_ivar_offset_"};
    return after_prefix(symbol->name, prefixes, COUNT(prefixes));
}

static void describe_class(Program *program, Symbol *symbol) {
    static const char *const classes[] = {"OBJC_CLASS_$_", "._OBJC_CLASS_", "$_OBJC_CLASS_",
                                          "_OBJC_CLASS_"};
    static const char *const metaclasses[] = {"OBJC_METACLASS_$_", "._OBJC_METACLASS_",
                                              "$_OBJC_METACLASS_", "_OBJC_METACLASS_"};
    static const char *const references[] = {"._OBJC_REF_CLASS_", "$_OBJC_REF_CLASS_",
                                             "._OBJC_WEAK_REF_CLASS_", "$_OBJC_WEAK_REF_CLASS_"};
    const char *class = after_prefix(symbol->name, classes, COUNT(classes));
    const char *metaclass = after_prefix(symbol->name, metaclasses, COUNT(metaclasses));
    const char *reference = after_prefix(symbol->name, references, COUNT(references));
    if ((!class && !metaclass && !reference) || strstr(symbol->name, "_RO_$_"))
        return;
    symbol->class = program_class(program, class ? class : metaclass ? metaclass : reference);

    symbol->is_class_reference = reference != NULL;
    if (class)
        symbol->class->address = symbol->address;
}

/* Code that initialises a variable at its first use takes it to be empty until then. */
static bool is_initialized_on_use(const Program *program, const Symbol *symbol) {
    return is_cxx(program) &&
           (LLVMIsThreadLocal(symbol->value) ||
            (string_starts_with(symbol->name, "_Z") &&
             LLVMGetNamedGlobal(program->module,
                                arena_printf(program->arena, "_ZGV%s", symbol->name + 2))));
}

static void describe_variable(Program *program, Symbol *symbol) {
    LLVMValueRef value = symbol->value;
    const char *section = LLVMGetSection(value);
    bool is_declared = LLVMIsDeclaration(value);
    symbol->variable = map_get(&program->declarations->variables, symbol->name);
    symbol->is_constant = LLVMIsGlobalConstant(value);
    describe_class(program, symbol);
    bool is_programs = program->declarations->unit
                           ? symbol->variable != NULL
                           : !(section && *section) && !strcasestr(symbol->name, "objc");
    symbol->is_data = symbol->variable || !(symbol->class || strcasestr(symbol->name, "objc") ||
                                            string_starts_with(symbol->name, "_ZT") ||
                                            string_starts_with(symbol->name, "__block_"));
    symbol->is_outside =
        !ivar_name_of(symbol) && !symbol->is_class_reference &&
        (is_declared || (is_programs && !symbol->is_constant && !symbol_is_local(value) &&
                         !is_initialized_on_use(program, symbol)));
}

static Symbol *add_symbol(Program *program, LLVMValueRef value, uint64_t size) {
    const char *name = value_name(value);
    name += *name == '\01';
    Symbol *symbol = ARENA_BOX(
        program->arena, Symbol, value, name, key_of_text(name),
        program->first_address + ((Address)program->pages.count << PAGE_BITS), .size = size);
    for (uint64_t page = 0; page <= size >> PAGE_BITS; page++)
        vec_push(program->arena, &program->pages, symbol);
    map_put_pointer(program->arena, &program->symbols, value, symbol);
    map_put(program->arena, &program->symbols_by_name, name, symbol);
    return symbol;
}

/* Without a source, Apple's class record still names the superclass in its second field. */
static void link_superclass(const Program *program, const Symbol *symbol) {
    LLVMValueRef record = LLVMGetInitializer(symbol->value);
    if (!symbol->class || symbol->class->address != symbol->address || symbol->class->declaration ||
        !LLVMIsAConstantStruct(record) || LLVMGetNumOperands(record) < 2)
        return;
    const Symbol *super =
        map_get_pointer(&program->symbols, strip_pointer_casts(LLVMGetOperand(record, 1)));
    for (const Class *above = super ? super->class : NULL; above; above = above->superclass)
        if (above == symbol->class)
            return;
    symbol->class->superclass = super ? super->class : NULL;
}

static void find_initializers(Program *program) {
    LLVMValueRef table = LLVMGetNamedGlobal(program->module, "llvm.global_ctors");
    LLVMValueRef rows = table ? LLVMGetInitializer(table) : NULL;
    for (int i = 0; LLVMIsAConstantArray(rows) && i < LLVMGetNumOperands(rows); i++) {
        LLVMValueRef row = LLVMGetOperand(rows, i);
        if (!LLVMIsAConstantStruct(row) || LLVMGetNumOperands(row) < 2)
            continue;
        Symbol *symbol =
            map_get_pointer(&program->symbols, constant_function(LLVMGetOperand(row, 1)));
        if (!symbol || !symbol->is_defined || symbol->starts_up || *symbol->name == '.')
            continue;
        symbol->starts_up = true;
        vec_push(program->arena, &program->initializers, symbol);
    }
}

/* A front end keeps each scalar parameter in a variable, and leaves addresses significant. */
static bool shows_optimization(LLVMValueRef function) {
    if (LLVMGetUnnamedAddress(function) == LLVMLocalUnnamedAddr)
        return true;
    return !LLVMIsDeclaration(function) && LLVMCountParams(function) &&
           !find_attribute(function, LLVMAttributeFunctionIndex, "noinline") &&
           !LLVMIsAAllocaInst(first_instruction(function));
}

static Program *load(Arena *arena, LLVMModuleRef module, const Declarations *declarations,
                     const CompileOptions *options, bool is_scattered) {
    enum { MAX_VARIABLE_SIZE = 1 << 22 };
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    Program *program = ARENA_BOX(arena, Program, arena, module, layout, declarations, options,
                                 .pointer_size = LLVMPointerSize(layout));
    program->obstacle = LLVMByteOrder(LLVMGetModuleDataLayout(module)) == LLVMBigEndian
                            ? "its target is big-endian"
                            : module_obstacle(module);
    program->first_address = program->pointer_size < 8 ? 0x20000000 : 0x612000000000;
    program->first_address += is_scattered ? 0x01370000 : 0;
    program->is_scattered = is_scattered;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        describe_function(program, add_symbol(program, function, 0));
        program->is_optimized |= shows_optimization(function);
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global)) {
        LLVMTypeRef type = LLVMGlobalGetValueType(global);
        uint64_t size = LLVMTypeIsSized(type) ? LLVMABISizeOfType(layout, type) : 0;
        if (!size && LLVMIsDeclaration(global))
            size = PAGE_SIZE - 1;
        describe_variable(program, add_symbol(program, global,
                                              size < MAX_VARIABLE_SIZE ? size : MAX_VARIABLE_SIZE));
    }
    for (size_t i = 0; i < program->pages.count; i++)
        if (!program->pages.items[i]->is_function)
            link_superclass(program, program->pages.items[i]);
    find_initializers(program);
    return program;
}

Program *program_load(Arena *arena, LLVMModuleRef module, const Declarations *declarations,
                      const CompileOptions *options) {
    return load(arena, module, declarations, options, false);
}

/* Once an optimiser is done with a body that another file also has, it drops the function, or
 * leaves a declaration with the attributes of a definition. */
static bool may_have_had_body(const Symbol *function) {
    static const char *const signs[] = {"inlinehint", "alwaysinline", "mustprogress"};
    bool may = !function || LLVMGetLinkage(function->value) == LLVMAvailableExternallyLinkage;
    for (size_t i = 0; !may && i < COUNT(signs); i++)
        may = find_attribute(function->value, LLVMAttributeFunctionIndex, signs[i]);
    return may;
}

void program_learn_callees(Program *program, const Program *other) {
    if (program->declarations->unit || !other->is_optimized)
        return;
    for (size_t i = 0; i < program->pages.count; i++) {
        Symbol *symbol = program->pages.items[i];
        if (!symbol->is_function || symbol->is_defined || symbol->selector)
            continue;
        const Symbol *twin = map_get(&other->symbols_by_name, symbol->name);
        symbol->is_inlinable = may_have_had_body(twin);
        symbol->is_pure = twin && twin->is_function && writes_nothing(twin->value);
        symbol->is_library = twin && twin->is_function &&
                             find_attribute(twin->value, LLVMAttributeFunctionIndex, "memory");
    }
}

Program *program_scatter(const Program *program) {
    return load(program->arena, program->module, program->declarations, program->options, true);
}

Symbol *program_counterpart(const Program *program, const Symbol *function) {
    Symbol *found =
        program && *function->name ? map_get(&program->symbols_by_name, function->name) : NULL;
    static const char prefix[] = "_GLOBAL__sub_I_";
    bool is_named_for_file = program && string_starts_with(function->name, prefix);
    for (size_t i = 0; !found && is_named_for_file && i < program->initializers.count; i++)
        if (string_starts_with(program->initializers.items[i]->name, prefix))
            found = program->initializers.items[i];
    return found && found->is_defined ? found : NULL;
}

/* An ivar that nothing places gets room of its own, by its name, as two modules must agree. */
static uint64_t ivar_offset(Program *program, const Symbol *symbol, const char *name) {
    enum { FIRST = 4096, ROOM = 64 };
    const IvarDecl *ivar = program_ivar(program, name);
    LLVMValueRef given = LLVMGetInitializer(symbol->value);
    if (LLVMIsAConstantInt(given) &&
        (symbol->is_constant || (!ivar && string_starts_with(symbol->name, "OBJC"))))
        return LLVMConstIntGetZExtValue(given);
    if (ivar)
        return ivar->offset / 8;
    uint64_t place = key_of_text(name) % (FIRST / ROOM);
    while (map_get_bytes(&program->ivar_offsets, &place, sizeof place))
        place++;
    map_put_bytes(program->arena, &program->ivar_offsets, &place, sizeof place, symbol);
    return FIRST + place * ROOM;
}

const Byte *symbol_initial_value(Program *program, Symbol *symbol) {
    if (symbol->contents || symbol->is_class_reference)
        return symbol->contents;
    LLVMValueRef initializer = LLVMGetInitializer(symbol->value);
    const char *ivar = ivar_name_of(symbol);
    Byte *contents = ARENA_ARRAY(program->arena, Byte, symbol->size + 1);
    /* Without ARC, ObjFW reaches an offset through a pointer to one that the loader completes. */
    const Symbol *offset =
        ivar ? map_get(&program->symbols_by_name,
                       arena_printf(program->arena, "__objc_ivar_offset_value_%s", ivar))
             : NULL;
    if (ivar && !ir_type_is_pointer(LLVMGlobalGetValueType(symbol->value)))
        bytes_write(contents, symbol->size, ivar_offset(program, symbol, ivar));
    else if (offset)
        bytes_write(contents, symbol->size, offset->address);
    else if (!initializer || (!LLVMIsNull(initializer) &&
                              (shape_of(program, LLVMTypeOf(initializer)).size > symbol->size ||
                               !constant_evaluate(program, initializer, contents))))
        return NULL;
    return symbol->contents = contents;
}
