#include "lower/helper.h"

#include "lower/function.h"
#include "lower/local.h"
#include "lower/symbol.h"

Helper helper_begin(ModuleLowering *ml, const HelperRequest *request) {
    size_t count = request->parameter_count;
    const Type *result = type_builtin(ml->unit->types, TYPE_VOID);
    const Type **types = ARENA_ARRAY(ml->arena, const Type *, count);
    const VarDecl **parameters = ARENA_ARRAY(ml->arena, const VarDecl *, count);
    Helper helper = {0};
    for (size_t i = 0; i < count; i++) {
        const char *name = request->parameter_names[i];
        types[i] = request->parameter_type;
        parameters[i] = function_helper_parameter(ml, types[i], name ? name : "");
        helper.parameters[i] = parameters[i];
    }
    const Signature *signature = signature_get(
        ml, &(SignatureRequest){.result = result, .parameters = types, .count = count});
    helper.code = symbol_add_function(ml, &(GeneratedFunction){.name = request->name,
                                                               .signature = signature,
                                                               .linkage = request->linkage});
    helper.lw = function_begin(ml, &(FunctionStart){.code = helper.code,
                                                    .signature = signature,
                                                    .result_type = result,
                                                    .parameters = parameters,
                                                    .parameter_count = count,
                                                    .loc = ml->loc});
    return helper;
}

IrValue helper_argument(const Helper *helper, size_t index) {
    return ir_load(helper->lw->b, local_address(helper->lw, helper->parameters[index]), "");
}

IrCallee helper_end(const Helper *helper) {
    function_end(helper->lw, helper->lw->module->loc);
    return helper->code;
}
