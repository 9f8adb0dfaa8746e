/* On Windows a module has a compile unit even without debug information, for CodeView's record of
 * the compiler. LLVM-C cannot set all of its fields, so it is parsed from text. */
#include "ir/module.h"
#include "lower/symbol/table.h"
#include "support/file.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static void append_quoted(Text *text, const char *key, const char *string) {
    text_printf(text, "%s: \"", key);
    for (size_t i = 0; string[i]; i++)
        text_printf(text, "\\%02X", (unsigned char)string[i]);
    text_append(text, "\"");
}

/* The name that -main-file-name gives, in the folder of the input. */
static const char *main_file_path(ModuleLowering *ml) {
    const char *name = ml->options->main_file_name ? ml->options->main_file_name : "<stdin>";
    const char *input = ml->options->input;
    while (string_starts_with(input, "./"))
        input += strlen("./");
    const char *slash = strrchr(input, '/');
    if (!slash || name[0] == '/')
        return name;
    return arena_printf(ml->arena, "%.*s/%s", (int)(slash - input), input, name);
}

static void append_file(ModuleLowering *ml, Text *text) {
    const char *path = main_file_path(ml);
    const char *directory = ml->options->debug_directory ? ml->options->debug_directory : "";
    if (!*directory && ml->edition->names_working_directory)
        directory =
            file_real_path(ml->arena, ml->options->directory ? ml->options->directory : ".");
    text_append(text, "!1 = !DIFile(");
    append_quoted(text, "filename", path);
    append_quoted(text, ", directory", directory);
    text_append(text, ")\n");
}

static const char *language_name(const CompileOptions *options) {
    if (options->language != LANGUAGE_C)
        return options->language == LANGUAGE_OBJCXX ? "ObjC_plus_plus" : "ObjC";
    return options->standard == C_89 ? "C89" : options->standard == C_99 ? "C99" : "C11";
}

static const char *producer(ModuleLowering *ml) {
    if (ml->options->without_identity)
        return "";
    return ml->edition->has_another_llvm
               ? arena_printf(ml->arena, "clang version %s", ml->edition->name)
               : ml->unit->parser_version;
}

static const char *module_text(ModuleLowering *ml) {
    const CompileOptions *options = ml->options;
    Text text = text_new(ml->arena);
    text_printf(&text,
                "!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!2}\n"
                "!2 = !{i32 2, !\"Debug Info Version\", i32 %u}\n"
                "!0 = distinct !DICompileUnit(language: DW_LANG_%s, file: !1, isOptimized: %s, "
                "runtimeVersion: %d, emissionKind: NoDebug, splitDebugInlining: false, "
                "nameTableKind: None, ",
                LLVMDebugMetadataVersion(), language_name(options),
                is_optimizing(ml) ? "true" : "false", options->language == LANGUAGE_C ? 0 : 2);
    append_quoted(&text, "producer", producer(ml));
    text_append(&text, ")\n");
    append_file(ml, &text);
    return text.data;
}

static void copy_named_metadata(LLVMModuleRef to, LLVMModuleRef from, const char *name) {
    LLVMValueRef node;
    LLVMGetNamedMetadataOperands(from, name, &node);
    LLVMAddNamedMetadataOperand(to, name, node);
}

void symbol_add_compile_unit(ModuleLowering *ml) {
    LLVMModuleRef parsed = module_parse_fragment(ml->ir->context, module_text(ml));
    copy_named_metadata(ml->ir->module, parsed, "llvm.dbg.cu");
    copy_named_metadata(ml->ir->module, parsed, "llvm.module.flags");
    LLVMDisposeModule(parsed);
}
