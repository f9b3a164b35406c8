/* Statements, recovery from errors, and which notation a file is in. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "translator/base/text.h"
#include "translator/syntax/limits.h"
#include "translator/syntax/parser.h"
#include "translator/syntax/spelling.h"

static bool starts_line(const struct parser *p, int index)
{
    return index == 0 || span_position(span_of_token(p, index)).line >
                             span_position(span_of_token(p, index - 1)).line;
}

static bool at_node(const struct parser *p)
{
    return at(p, "[") || at(p, "<") || at(p, "(") || at(p, "{") || is_env_at(p, p->at);
}

static bool at_directive(const struct parser *p)
{
    return at(p, "$param") || at(p, "$let") || at(p, "$require") || at(p, "$include") ||
           at(p, "$import") || at(p, "$link") || at(p, "$tune") || at(p, "$context");
}

/* A `;` missing at the end of a line is reported there, and the statement is kept. */
static void expect_end(struct parser *p, const char *what)
{
    if (take(p, ";") || p->failed)
        return;
    bool at_end = kind_at(p, p->at) == TOKEN_END;
    if (at_end || (starts_line(p, p->at) && (at_node(p) || at_directive(p)))) {
        struct span after = span_of_token(p, p->at - 1);
        after.begin = after.end;
        if (at_end)
            diag_error(p->diag, after, "expected ';' at the end of the statement");
        else
            diag_error(p->diag, after, "expected %s before '%s'", what, text_of_token(p, p->at));
    } else if (kind_at(p, p->at) == TOKEN_KEYWORD && !at_directive(p) && !at(p, "$if")) {
        fail_keyword(p);
    } else {
        fail_expected(p, what);
    }
}

/* ( "$param" | "$let" ) type NAME [ "=" expression ] { "," NAME [ "=" expression ] } */
static void parse_params(struct parser *p, bool derived)
{
    int first = p->at;
    while (kind_at(p, p->at + 1) == TOKEN_NAME && kind_at(p, p->at) == TOKEN_NAME)
        p->at++;
    if (is_at(p, p->at + 1, "*"))
        fail(p, span_of_token(p, p->at + 1), "a parameter cannot be a pointer; text is a 'string'");
    if (p->at == first) {
        fail(p, span_of_token(p, first), "expected a type and a name, as in '%s int n = 8'",
             derived ? "$let" : "$param");
        return;
    }

    struct word type = spell_type(p, first, p->at);
    do {
        struct param_declaration *param = NEW(p->arena, struct param_declaration);
        *param = (struct param_declaration){.type = type, .derived = derived};
        param->name = expect_name(p, "a name");
        if (kind_at(p, p->at) == TOKEN_NAME)
            fail(p, param->name.span, "a parameter of another type needs a statement of its own");
        if (take(p, "="))
            param->value = parse_term(p, IN_STATEMENT);
        else if (derived)
            fail_expected(p, "'=' and a value");
        if (!p->failed)
            PUSH(p->arena, p->tree->params, param);
    } while (take(p, ","));
}

/* "|" NAME expression "|", a constant of CnC-CUDA */
static void parse_constant(struct parser *p)
{
    int opening = p->at++;
    struct param_declaration *param = NEW(p->arena, struct param_declaration);
    param->name = expect_name(p, "a name");
    param->value = parse_term(p, IN_BARS);
    param->type =
        (struct word){param->value->kind == TERM_REAL ? "double" : "int", param->name.span};
    expect_closing(p, "|", opening);
    mark(p, MARK_HC, span_since(p, opening));
    if (!p->failed)
        PUSH(p->arena, p->tree->params, param);
}

/* "$require" "(" expression [ "," string ] ")" */
static void parse_require(struct parser *p)
{
    struct require_statement *require = NEW(p->arena, struct require_statement);
    int opening = p->at;
    expect(p, "(");
    require->condition = parse_term(p, IN_BRACKETS);
    if (take(p, ","))
        require->message = parse_string(p, "a message in double quotes").text;
    expect_closing(p, ")", opening);
    if (!p->failed)
        PUSH(p->arena, p->tree->requirements, require);
}

/* "$tune" NAME "in" "{" expression { "," expression } "}" */
static void parse_tune(struct parser *p)
{
    struct tune_statement *tune = NEW(p->arena, struct tune_statement);
    tune->name = expect_name(p, "the name of a parameter");
    expect(p, "in");
    int opening = p->at;
    expect(p, "{");
    do
        PUSH(p->arena, tune->choices, parse_term(p, IN_BRACKETS));
    while (take(p, ","));
    if (at(p, ".."))
        fail(p, span_of_token(p, p->at), "'$tune' takes a list of values, as in '{16, 32, 64}'");
    expect_closing(p, "}", opening);
    if (tune->choices.count > MAX_CHOICES)
        fail(p, tune->name.span, "this '$tune' has too many values: the limit is %d", MAX_CHOICES);
    if (!p->failed)
        PUSH(p->arena, p->tree->tunes, tune);
}

/* ( "$include" | "$link" ) string { "," string } */
static void parse_strings(struct parser *p, word_list *list)
{
    do {
        struct word string = parse_string(p, "a name in double quotes");
        if (!p->failed)
            PUSH(p->arena, *list, string);
    } while (take(p, ","));
}

static void parse_statements(struct parser *p);

static const char *path_of_import(const struct parser *p, const char *name)
{
    const char *importer = p->source->path;
    if (names_library_file(name) && p->source->headers)
        return arena_printf(p->arena, "%s/%s", p->source->headers, name);
    int folder = *name == '/' ? 0 : (int)(file_name_of(importer) - importer);
    return arena_printf(p->arena, "%.*s%s", folder, importer, name);
}

static bool is_path_of(const char *real, const char *path)
{
    char other[PATH_MAX];
    return realpath(path, other) && strcmp(real, other) == 0;
}

static bool is_read_already(const struct parser *p, const char *real)
{
    EACH (import, p->tree->imports)
        if (strcmp(import.text, real) == 0 || is_path_of(real, import.span.source->path))
            return true;
    return is_path_of(real, p->source->path);
}

/* Adds the statements of another file to the tree, once. Without them every use of their names
 * would be an error, so a file that cannot be read ends the parse. */
static void import_file(struct parser *p, struct word name)
{
    const char *path = path_of_import(p, name.text);
    char real[PATH_MAX];
    struct source *source = realpath(path, real) ? source_read(p->arena, path) : NULL;
    if (!source) {
        p->gave_up = fail(p, name.span, "cannot import '%s': %s", path, strerror(errno));
        return;
    }
    if (is_read_already(p, real) || !enter(p))
        return;
    PUSH(p->arena, p->tree->imports, (struct word){arena_printf(p->arena, "%s", real), name.span});
    source->headers = p->source->headers;
    struct parser inner = {.arena = p->arena,
                           .diag = p->diag,
                           .source = source,
                           .nesting = p->nesting,
                           .tree = p->tree};
    parse_statements(&inner);
    p->gave_up = inner.gave_up;
    leave(p);
}

/* "$import" string { "," string } */
static void parse_import(struct parser *p)
{
    word_list names = {0};
    parse_strings(p, &names);
    EACH (name, names)
        if (!p->gave_up)
            import_file(p, name);
}

/* "$context" "{" C "}" */
static void parse_context(struct parser *p)
{
    struct span keyword = take_word(p).span;
    mark(p, MARK_HABANERO, keyword);
    int opening = p->at, end = at(p, "{") ? skip_brackets(p, opening) : 0;
    if (end <= 0) {
        expect(p, "{");
        p->gave_up = fail(p, span_of_token(p, opening), "this '{' is never closed");
        return;
    }
    p->at = end;
    if (p->tree->context.text)
        fail(p, keyword, "a graph has only one '$context'");
    struct span inside = {p->source, span_of_token(p, opening).end,
                          span_of_token(p, end - 1).begin};
    p->tree->context = (struct word){span_text(p->arena, inside), inside};
}

static void parse_directive(struct parser *p)
{
    bool is_about_c = at(p, "$include") || at(p, "$link");
    mark(p, is_about_c ? MARK_INCLUDE : MARK_OURS, span_of_token(p, p->at));
    if (take(p, "$param"))
        parse_params(p, false);
    else if (take(p, "$let"))
        parse_params(p, true);
    else if (take(p, "$require"))
        parse_require(p);
    else if (take(p, "$tune"))
        parse_tune(p);
    else if (take(p, "$import"))
        parse_import(p);
    else if (take(p, "$include"))
        parse_strings(p, &p->tree->includes);
    else if (take(p, "$link"))
        parse_strings(p, &p->tree->links);
    else
        parse_context(p);
}

/* tuning = "{" [ entry { "," entry } ] "}", where entry = [ NAME ":" ] expression */
static void parse_tuning(struct parser *p, struct statement *statement)
{
    int opening = p->at;
    expect(p, "{");
    while (!at(p, "}") && !p->failed) {
        struct attribute *entry = NEW(p->arena, struct attribute);
        if (kind_at(p, p->at) == TOKEN_NAME && is_at(p, p->at + 1, ":")) {
            entry->name = take_word(p);
            p->at++;
        }
        entry->value = parse_term(p, IN_BRACKETS);
        PUSH(p->arena, statement->tuning, entry);
        if (!take(p, ","))
            break;
    }
    expect_closing(p, "}", opening);
}

static enum connector take_connector(struct parser *p)
{
    if (take(p, "->"))
        return CONNECT_RIGHT;
    if (take(p, "<-"))
        return CONNECT_LEFT;
    return take(p, "::") ? CONNECT_PRESCRIBE : CONNECT_NONE;
}

/* chain = group { ( "->" | "<-" | "::" ) group } [ ":" tuning ]
 * group = element { "," element } */
static void parse_chain(struct parser *p)
{
    struct statement *statement = NEW(p->arena, struct statement);
    int first = p->at;
    enum connector connector = CONNECT_NONE;
    do {
        struct group *group = NEW(p->arena, struct group);
        group->connector = connector;
        if (connector != CONNECT_NONE)
            group->connector_span = span_since(p, p->at - 2);
        do
            parse_element(p, NULL, &group->nodes);
        while (take(p, ","));
        PUSH(p->arena, statement->groups, group);
    } while ((connector = take_connector(p)) != CONNECT_NONE);
    statement->span = span_since(p, first);

    if (p->tree->notation == NOTATION_TUNING && take(p, ":"))
        parse_tuning(p, statement);
    expect_end(p, statement->groups.count > 1 ? "',' or ';'" : "';'");
    if (!p->failed)
        PUSH(p->arena, p->tree->statements, statement);
}

static bool at_keyword_dialect(const struct parser *p)
{
    bool starts_so = at(p, "tags") || at(p, "items") || at(p, "steps") || at(p, "dense") ||
                     at(p, "reductions") || at(p, "constrain") || at(p, "type");
    if (starts_so)
        return kind_at(p, p->at + 1) == TOKEN_NAME || is_at(p, p->at + 1, "<");
    return is_at(p, p->at + 1, "prescribes");
}

/* Excuses later uses of a name whose statement is lost. */
static void drop_name(struct parser *p, int index)
{
    if (kind_at(p, index) == TOKEN_NAME)
        PUSH(p->arena, p->tree->dropped_names,
             (struct word){text_of_token(p, index), span_of_token(p, index)});
}

static void reject_leading_name(struct parser *p)
{
    struct span span = span_of_token(p, p->at);
    if (at_keyword_dialect(p)) {
        p->gave_up = fail(p, span,
                          "Intel's keyword dialect ('tags', 'items', 'prescribes') is not "
                          "supported; write '<tags>', '[items]', '(steps)' and '::'");
        return;
    }
    struct guess guess = {.typed = text_of_token(p, p->at)};
    static const char *const starts[] = {"env",   "$param",   "$let",  "$require",
                                         "$tune", "$include", "$link", "$import"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        guess_consider(&guess, starts[i]);
    fail(p, span, "a statement cannot start with '%s'%s", guess.typed,
         guess_hint(p->arena, &guess));
}

/* It ends with its line, and the statement after it is read as usual. */
static void reject_preprocessor_line(struct parser *p)
{
    const char *advice = is_at(p, p->at + 1, "include")  ? "write '$include \"file\";'"
                         : is_at(p, p->at + 1, "define") ? "write '$param int name = value;'"
                                                         : "a comment starts with '//'";
    diag_error(p->diag, span_of_token(p, p->at), "a graph has no preprocessor; %s", advice);
    for (p->at++; kind_at(p, p->at) != TOKEN_END && !starts_line(p, p->at); p->at++)
        drop_name(p, p->at);
}

/* statement = ( directive | constant | chain ) ";" */
static void parse_statement(struct parser *p)
{
    if (at_directive(p)) {
        parse_directive(p);
        expect_end(p, "';'");
    } else if (at(p, "|")) {
        parse_constant(p);
        expect_end(p, "';'");
    } else if (kind_at(p, p->at) == TOKEN_NAME && !is_env_at(p, p->at)) {
        reject_leading_name(p);
    } else if (at(p, "#")) {
        reject_preprocessor_line(p);
    } else if (!take(p, ";")) {
        parse_chain(p);
    }
}

/* Skips the rest of the statement that began at token `first`. */
static void recover(struct parser *p, int first)
{
    p->failed = false;
    if (p->at == first)
        p->at++;
    while (kind_at(p, p->at) != TOKEN_END && !at_directive(p) && !take(p, ";"))
        p->at++;
    for (int i = first; i < p->at; i++)
        drop_name(p, i);
}

/* A graph is ours unless it shows marks of another notation. Habanero's share spellings with
 * ours, such as `$when`, so they count first. */
static void settle_notation(const struct span marks[MARKS], struct tree *tree)
{
    struct span published = marks[MARK_HC].source ? marks[MARK_HC] : marks[MARK_CLASSIC];
    if (!published.source && !marks[MARK_KEYED_ITEM].source && !marks[MARK_INCLUDE].source)
        published = marks[MARK_KEYLESS_ITEM];

    if (marks[MARK_HABANERO].source) {
        tree->notation = NOTATION_HABANERO;
        tree->notation_span = marks[MARK_HABANERO];
    } else if (published.source && !marks[MARK_OURS].source) {
        bool is_hc = marks[MARK_HC].source || marks[MARK_AFTER_CLASSIC].source;
        tree->notation = is_hc ? NOTATION_HC : NOTATION_CLASSIC;
        tree->notation_span = published;
    }
}

static void parse_statements(struct parser *p)
{
    int earlier_errors = p->diag->errors;
    p->tokens = lex(p->arena, p->source, p->diag);
    p->gave_up = p->tokens.count == 1 && p->diag->errors > earlier_errors;
    if (p->tokens.count == 1 && !p->gave_up && p->tree->notation != NOTATION_TUNING)
        diag_error(p->diag, (struct span){p->source, 0, 0}, "this file has no graph in it");

    while (kind_at(p, p->at) != TOKEN_END && !p->gave_up) {
        int first = p->at;
        parse_statement(p);
        if (p->failed)
            recover(p, first);
        p->gave_up |= p->diag->muted;
    }
}

const struct tree *parse(struct arena *arena, const struct source *source, struct diag *diag)
{
    struct parser p = {.arena = arena, .diag = diag, .source = source};
    p.tree = NEW(arena, struct tree);
    if (ends_with(source->path, ".cnct"))
        p.tree->notation = NOTATION_TUNING;
    parse_statements(&p);
    if (p.tree->notation != NOTATION_TUNING)
        settle_notation(p.marks, p.tree);
    return p.gave_up ? NULL : p.tree;
}
