/* What the linker sees of a symbol: its name, linkage, visibility and locality. */
#include "lower/cxx.h"
#include "lower/symbol/table.h"
#include "support/text.h"
#include "tree/builtin_name.h"

const char *symbol_name_for_label(ModuleLowering *ml, const char *label) {
    /* The byte 1 keeps LLVM from adding the platform's underscore. */
    bool is_prefixed =
        target_is_darwin(&ml->options->target) && !string_starts_with(label, "llvm.");
    return is_prefixed ? arena_printf(ml->arena, "\1%s", label) : label;
}

const char *linkage_name(ModuleLowering *ml, const FunctionDecl *function) {
    if (function->attributes.asm_label)
        return symbol_name_for_label(ml, function->attributes.asm_label);
    return function->builtin ? builtin_library_name(function->symbol) : cxx_symbol(ml, function);
}

bool linkage_is_local(LLVMValueRef symbol) {
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

LLVMVisibility symbol_visibility(const ModuleLowering *ml, const Attributes *declared,
                                 bool is_definition) {
    static const LLVMVisibility written[] = {
        [DECLARED_VISIBILITY_DEFAULT] = LLVMDefaultVisibility,
        [DECLARED_VISIBILITY_HIDDEN] = LLVMHiddenVisibility,
        [DECLARED_VISIBILITY_PROTECTED] = LLVMProtectedVisibility,
    };
    static const LLVMVisibility by_flag[] = {
        [VISIBILITY_DEFAULT] = LLVMDefaultVisibility,
        [VISIBILITY_HIDDEN] = LLVMHiddenVisibility,
        [VISIBILITY_PROTECTED] = LLVMProtectedVisibility,
    };
    if (declared->visibility)
        return written[declared->visibility];
    return is_definition ? by_flag[ml->options->visibility] : LLVMDefaultVisibility;
}

void linkage_set_for_declaration(ModuleLowering *ml, LLVMValueRef symbol,
                                 const Attributes *declared) {
    if (attribute_has(declared, ATTR_WEAK) || attribute_has(declared, ATTR_WEAK_IMPORT))
        LLVMSetLinkage(symbol, LLVMExternalWeakLinkage);
    LLVMSetVisibility(symbol, symbol_visibility(ml, declared, false));
    if (attribute_has(declared, ATTR_DLLIMPORT))
        LLVMSetDLLStorageClass(symbol, LLVMDLLImportStorageClass);
}

/* In C++, and with Microsoft's compiler, each unit that uses an inline function has a copy. */
static bool shares_inline_functions(const ModuleLowering *ml, const FunctionDecl *function) {
    return !function_has(function, ATTR_GNU_INLINE) && !function_has(function, ATTR_DLLIMPORT) &&
           (ml->options->language == LANGUAGE_OBJCXX || target_is_msvc(&ml->options->target));
}

LLVMLinkage linkage_of_definition(const ModuleLowering *ml, const FunctionDecl *function) {
    if (function->linkage == LINKAGE_INTERNAL)
        return LLVMInternalLinkage;
    if (function_has(function, ATTR_WEAK))
        return LLVMWeakAnyLinkage;
    if (function->inline_kind == INLINE_NONE)
        return LLVMExternalLinkage;
    if (function->is_extern_instance)
        return LLVMAvailableExternallyLinkage;
    bool is_emitted = function->inline_kind == INLINE_EMITTED;
    if (shares_inline_functions(ml, function))
        return is_emitted || function_has(function, ATTR_DLLEXPORT) ? LLVMWeakODRLinkage
                                                                    : LLVMLinkOnceODRLinkage;
    return is_emitted ? LLVMExternalLinkage : LLVMAvailableExternallyLinkage;
}

void linkage_set_for_definition(ModuleLowering *ml, LLVMValueRef symbol,
                                const FunctionDecl *function) {
    LLVMLinkage linkage = linkage_of_definition(ml, function);
    LLVMSetLinkage(symbol, linkage);
    bool is_defined_here = linkage != LLVMAvailableExternallyLinkage;
    if (linkage != LLVMInternalLinkage)
        LLVMSetVisibility(symbol, symbol_visibility(ml, &function->attributes, is_defined_here));
    if (function_has(function, ATTR_DLLEXPORT))
        LLVMSetDLLStorageClass(symbol, LLVMDLLExportStorageClass);
    bool is_shared = linkage == LLVMLinkOnceODRLinkage || linkage == LLVMWeakODRLinkage;
    if (is_shared && !target_is_darwin(&ml->options->target) && !LLVMIsAGlobalAlias(symbol))
        ir_set_own_comdat(ml->ir, symbol);
}

void symbol_keep_if_asked(ModuleLowering *ml, LLVMValueRef symbol, const Attributes *declared) {
    bool is_elf = ml->options->target.object_format == OBJECT_ELF;
    if (attribute_has(declared, ATTR_USED))
        (is_elf ? symbol_mark_compiler_used : symbol_mark_used)(ml, symbol);
    if (attribute_has(declared, ATTR_RETAIN))
        symbol_mark_used(ml, symbol);
}

/* --- dso_local --- */

static bool is_local_on_elf(const CompileOptions *options, LLVMValueRef symbol) {
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    bool is_static = options->relocation_model == RELOCATION_STATIC;
    bool is_defined = !LLVMIsDeclaration(symbol) && linkage != LLVMAvailableExternallyLinkage;
    /* In a shared library, only a function that is promised not to be interposed. */
    if (!is_static && !options->pie)
        return LLVMIsAFunction(symbol) && is_defined && linkage == LLVMExternalLinkage &&
               !options->interposable_functions;
    if (is_defined)
        return true;
    if (options->pic_level || (!is_static && linkage == LLVMExternalWeakLinkage))
        return false;
    return LLVMIsAFunction(symbol) ? is_static : !LLVMIsThreadLocal(symbol);
}

static bool is_dso_local(const CompileOptions *options, LLVMValueRef symbol) {
    bool is_weak_import = LLVMGetLinkage(symbol) == LLVMExternalWeakLinkage;
    switch (options->target.object_format) {
    case OBJECT_ELF: return is_local_on_elf(options, symbol);
    case OBJECT_COFF:
        /* MinGW's linker imports a variable from a DLL without being told to. */
        if (target_is_mingw(&options->target) && LLVMIsAGlobalVariable(symbol) &&
            (LLVMIsDeclaration(symbol) ||
             LLVMGetLinkage(symbol) == LLVMAvailableExternallyLinkage) &&
            !LLVMIsThreadLocal(symbol))
            return false;
        return !is_weak_import && LLVMGetDLLStorageClass(symbol) != LLVMDLLImportStorageClass;
    case OBJECT_MACHO: break;
    }
    return false;
}

void symbol_settle_locality(ModuleLowering *ml, LLVMValueRef symbol) {
    if (!is_dso_local(ml->options, symbol))
        return;
    LLVMDLLStorageClass storage = LLVMGetDLLStorageClass(symbol);
    ir_set_dso_local(ml->ir, symbol); /* which resets the storage class */
    LLVMSetDLLStorageClass(symbol, storage);
}
