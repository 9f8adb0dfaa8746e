/* What concerns the module as a whole: deferred definitions, the used lists and the flags. */
#include "lower/symbol/table.h"
#include "lower/tbaa.h"

#include <string.h>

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
    DeferredVec *vtables = &symbols_of(ml)->deferred_vtables;
    for (size_t i = 0; i < vtables->count; i++)
        vtables->items[i].emit(ml, vtables->items[i].subject);
    vtables->count = 0;
    DeferredVec batch = symbols_of(ml)->deferred;
    symbols_of(ml)->deferred = (DeferredVec){0};
    for (size_t i = 0; i < batch.count; i++) {
        batch.items[i].emit(ml, batch.items[i].subject);
        symbol_emit_deferred(ml);
    }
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
    ir_add_module_flag(ml->ir, behaviour, key, ir_metadata_int(ml->ir->i32, value));
}

static void add_flag_if_set(ModuleLowering *ml, IrFlag behaviour, const char *key, unsigned value) {
    if (value)
        add_flag(ml, behaviour, key, value);
}

static void add_sdk_version(ModuleLowering *ml, Version version) {
    const IrType *i32 = ml->ir->i32;
    IrValue parts[] = {ir_const_int(i32, version.major), ir_const_int(i32, version.minor),
                       ir_const_int(i32, version.patch)};
    IrValue array = ir_const_array(ml->ir, i32, parts, version.patch ? 3 : 2);
    ir_add_module_flag(ml->ir, IR_FLAG_WARNING, "SDK Version", LLVMValueAsMetadata(array.ref));
}

void symbol_begin_module(ModuleLowering *ml) {
    if (ml->options->sdk_version.major && !ml->edition->omits_sdk_version)
        add_sdk_version(ml, ml->options->sdk_version);
    if (ml->options->target.arch == ARCH_I386)
        add_flag(ml, IR_FLAG_ERROR, "NumRegisterParameters", 0);
}

static LLVMValueRef survivor_of(const Map *successors, LLVMValueRef symbol) {
    for (LLVMValueRef next; (next = map_get_pointer(successors, symbol));)
        symbol = next;
    return symbol;
}

/* One replacement may name a function that an earlier one has deleted. */
static void replace_declarations(ModuleLowering *ml) {
    Map successors = {0};
    for (size_t i = 0; i < symbols_of(ml)->replacements.count; i++) {
        Replacement replacement = symbols_of(ml)->replacements.items[i];
        LLVMValueRef declaration = survivor_of(&successors, replacement.declaration);
        LLVMValueRef definition = survivor_of(&successors, replacement.definition);
        LLVMReplaceAllUsesWith(declaration, definition);
        if (replacement.takes_place && ir_move_function(ml->ir, definition, declaration)) {
            map_put_pointer(ml->arena, &successors, definition, declaration);
            map_put_pointer(ml->arena, &ml->code_records, declaration,
                            map_get_pointer(&ml->code_records, definition));
        } else {
            map_put_pointer(ml->arena, &successors, declaration, definition);
            LLVMDeleteFunction(declaration);
        }
    }
}

/* None of them is on, as we refuse pointer authentication for ELF. */
static void add_elf_signing_flags(ModuleLowering *ml) {
    enum { PLATFORM_LLVM_LINUX = 0x10000002 };
    add_flag(ml, IR_FLAG_ERROR, "ptrauth-elf-got", 0);
    add_flag(ml, IR_FLAG_ERROR, "ptrauth-init-fini", 0);
    add_flag(ml, IR_FLAG_ERROR, "ptrauth-init-fini-address-discrimination", 0);
    if (ml->options->target.os != OS_LINUX)
        return;
    add_flag(ml, IR_FLAG_ERROR, "ptrauth-sign-personality", 0);
    add_flag(ml, IR_FLAG_ERROR, "aarch64-elf-pauthabi-platform", PLATFORM_LLVM_LINUX);
    add_flag(ml, IR_FLAG_ERROR, "aarch64-elf-pauthabi-version", 0);
}

static void add_signing_flags(ModuleLowering *ml) {
    const PointerAuth *flags = &ml->options->ptrauth;
    add_flag_if_set(ml, IR_FLAG_MAX, "ptrauth-returns", flags->returns);
    add_flag_if_set(ml, IR_FLAG_MAX, "ptrauth-auth-traps", flags->auth_traps);
    add_flag_if_set(ml, IR_FLAG_MAX, "ptrauth-indirect-gotos", flags->indirect_gotos);
}

static void add_flags(ModuleLowering *ml) {
    const CompileOptions *options = ml->options;
    bool is_windows = options->target.os == OS_WINDOWS;
    if (is_windows && !ml->edition->omits_windows_compile_unit)
        symbol_add_compile_unit(ml);
    if (!ml->edition->omits_usual_wchar_size)
        add_flag(ml, IR_FLAG_ERROR, "wchar_size", options->target.wchar_size);
    if (target_is_arm32(&options->target))
        add_flag(ml, IR_FLAG_ERROR, "min_enum_size", 4);
    if (ml->edition->states_signing_for_module)
        add_signing_flags(ml);
    if (ml->edition->states_elf_signing && options->target.arch == ARCH_ARM64 &&
        options->target.object_format == OBJECT_ELF)
        add_elf_signing_flags(ml);
    add_flag_if_set(ml, ml->edition->merges_pic_level_by_maximum ? IR_FLAG_MAX : IR_FLAG_MIN,
                    "PIC Level", options->pic_level);
    add_flag_if_set(ml, IR_FLAG_MAX, "PIE Level", options->pie ? options->pic_level : 0);
    if (!ml->edition->omits_unwind_table_flag)
        add_flag_if_set(ml, IR_FLAG_MAX, "uwtable", options->unwind_tables);
    if (!ml->edition->omits_frame_pointer_flag)
        add_flag_if_set(ml, IR_FLAG_MAX, "frame-pointer", options->frame_pointer);
    if (is_windows)
        add_flag(ml, IR_FLAG_ERROR, "MaxTLSAlign", MAX_COFF_TLS_ALIGNMENT);
}

/* Clang names itself here, so doing the same gives the other nodes the numbers that it gives. */
static void add_identification(Ir *ir) {
    LLVMMetadataRef producer = ir_metadata_string(ir, "arcrepro");
    ir_add_named_metadata(ir, "llvm.ident", ir_metadata_node(ir, &producer, 1));
}

void symbol_finish_module(ModuleLowering *ml) {
    symbol_emit_structors(ml);
    symbol_state_vector_widths(ml);
    emit_used_list(ml, "llvm.used", &symbols_of(ml)->used);
    emit_used_list(ml, "llvm.compiler.used", &symbols_of(ml)->compiler_used);
    replace_declarations(ml);
    symbol_restate_intrinsics(ml);
    if (ml->edition->lists_no_linker_options && ml->options->cxx_year >= 2020)
        LLVMGetOrInsertNamedMetadata(ml->ir->module, "llvm.linker.options",
                                     strlen("llvm.linker.options"));
    add_flags(ml);
    if (!ml->options->without_identity)
        add_identification(ml->ir);
    tbaa_finish_module(ml);
}
