/* What concerns the module as a whole: deferred definitions, the used lists and the flags. */
#include "lower/symbol/table.h"
#include "lower/tbaa.h"

enum { MAX_COFF_TLS_ALIGNMENT = 65536 }; /* in bits */

struct Symbols *symbols_of(ModuleLowering *ml) {
    if (!ml->symbols)
        ml->symbols = ARENA_NEW(ml->arena, struct Symbols);
    return ml->symbols;
}

void symbol_defer(ModuleLowering *ml, void (*emit)(ModuleLowering *, const void *),
                  const void *subject) {
    vec_push(ml->arena, &symbols_of(ml)->deferred, (Deferred){emit, subject});
}

/* Depth first: what a definition needs follows it, before the next one. */
void symbol_emit_deferred(ModuleLowering *ml) {
    DeferredVec batch = symbols_of(ml)->deferred;
    symbols_of(ml)->deferred = (DeferredVec){0};
    for (size_t i = 0; i < batch.count; i++) {
        batch.items[i].emit(ml, batch.items[i].subject);
        symbol_emit_deferred(ml);
    }
}

/* --- dso_local --- */

static bool is_local_on_elf(const CompileOptions *options, LLVMValueRef symbol) {
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    bool is_static = options->relocation_model == RELOCATION_STATIC;
    bool is_defined = !LLVMIsDeclaration(symbol) && linkage != LLVMAvailableExternallyLinkage;
    /* In a shared library, only a function that is promised not to be interposed. */
    if (!is_static && !options->pie)
        return LLVMIsAFunction(symbol) && is_defined && linkage == LLVMExternalLinkage &&
               !options->pic_level;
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
        return !is_weak_import && LLVMGetDLLStorageClass(symbol) != LLVMDLLImportStorageClass;
    case OBJECT_MACHO: break;
    }
    return false;
}

void symbol_settle_locality(ModuleLowering *ml, LLVMValueRef symbol) {
    if (is_dso_local(ml->options, symbol))
        ir_set_dso_local(symbol);
}

/* --- The lists of symbols that must be kept --- */

void symbol_mark_used(ModuleLowering *ml, LLVMValueRef symbol) {
    vec_push(ml->arena, &symbols_of(ml)->used, (IrValue){symbol, ml->ir->ptr});
}

void symbol_mark_compiler_used(ModuleLowering *ml, LLVMValueRef symbol) {
    vec_push(ml->arena, &symbols_of(ml)->compiler_used, (IrValue){symbol, ml->ir->ptr});
}

static void emit_used_list(ModuleLowering *ml, const char *name, const IrValueVec *symbols) {
    if (!symbols->count)
        return;
    IrValue array = ir_const_array(ml->ir, ml->ir->ptr, symbols->items, symbols->count);
    LLVMValueRef list = ir_add_global(ml->ir, name, array.type).ref;
    LLVMSetInitializer(list, array.ref);
    LLVMSetLinkage(list, LLVMAppendingLinkage);
    LLVMSetSection(list, "llvm.metadata");
}

/* --- Module flags --- */

static void add_flag(ModuleLowering *ml, IrFlag behaviour, const char *key, unsigned value) {
    ir_add_module_flag(ml->ir, behaviour, key,
                       LLVMValueAsMetadata(ir_const_int(ml->ir->i32, value).ref));
}

static void add_flag_if_set(ModuleLowering *ml, IrFlag behaviour, const char *key, unsigned value) {
    if (value)
        add_flag(ml, behaviour, key, value);
}

static void add_sdk_version(ModuleLowering *ml, Version version) {
    enum { FLAG_WARNING = 2 };
    const IrType *i32 = ml->ir->i32;
    IrValue parts[] = {ir_const_int(i32, version.major), ir_const_int(i32, version.minor),
                       ir_const_int(i32, version.patch)};
    IrValue array = ir_const_array(ml->ir, i32, parts, version.patch ? 3 : 2);
    ir_add_module_flag(ml->ir, (IrFlag)FLAG_WARNING, "SDK Version", LLVMValueAsMetadata(array.ref));
}

void symbol_begin_module(ModuleLowering *ml) {
    if (ml->options->sdk_version.major && !ml->edition->few_module_flags)
        add_sdk_version(ml, ml->options->sdk_version);
    if (ml->options->target.arch == ARCH_I386)
        add_flag(ml, IR_FLAG_ERROR, "NumRegisterParameters", 0);
}

static void replace_declarations(ModuleLowering *ml) {
    for (size_t i = 0; i < symbols_of(ml)->replacements.count; i++) {
        Replacement replacement = symbols_of(ml)->replacements.items[i];
        LLVMReplaceAllUsesWith(replacement.declaration, replacement.definition);
        LLVMDeleteFunction(replacement.declaration);
    }
}

void symbol_finish_module(ModuleLowering *ml) {
    const CompileOptions *options = ml->options;
    symbol_emit_structors(ml);
    emit_used_list(ml, "llvm.used", &symbols_of(ml)->used);
    emit_used_list(ml, "llvm.compiler.used", &symbols_of(ml)->compiler_used);
    replace_declarations(ml);

    if (options->target.os == OS_WINDOWS)
        symbol_add_compile_unit(ml);
    add_flag(ml, IR_FLAG_ERROR, "wchar_size", options->target.wchar_size);
    if (target_is_arm32(&options->target))
        add_flag(ml, IR_FLAG_ERROR, "min_enum_size", 4);
    bool is_old = ml->edition->few_module_flags;
    add_flag_if_set(ml, is_old ? IR_FLAG_MAX : IR_FLAG_MIN, "PIC Level", options->pic_level);
    add_flag_if_set(ml, IR_FLAG_MAX, "PIE Level", options->pie ? options->pic_level : 0);
    if (is_old)
        return;
    add_flag_if_set(ml, IR_FLAG_MAX, "uwtable", options->unwind_tables);
    add_flag_if_set(ml, IR_FLAG_MAX, "frame-pointer", options->frame_pointer);
    if (options->target.os == OS_WINDOWS)
        add_flag(ml, IR_FLAG_ERROR, "MaxTLSAlign", MAX_COFF_TLS_ALIGNMENT);
    tbaa_finish_module(ml);
}
