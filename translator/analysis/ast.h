/* From the syntax trees that isl generates to ours. What cannot be expressed fails the job. */
#ifndef TRANSLATOR_ANALYSIS_AST_H
#define TRANSLATOR_ANALYSIS_AST_H

#include <isl/ast.h>

#include "translator/analysis/model.h"

/* The name by which isl knows a variable that acts as a parameter. */
__isl_give isl_id *variable_id(struct model *m, const struct variable *variable, int position);

const struct expr *ast_to_expr(struct model *m, __isl_take isl_ast_expr *ast);
/* Appends a space for each statement. */
void ast_to_spaces(struct model *m, __isl_take isl_ast_node *tree, space_list *spaces);

#endif
