translator_sources += files(
  'c_types.c',
  'diag.c',
  'lexer.c',
  'parse.c',
  'parse_literal.c',
  'parse_node.c',
  'parse_term.c',
  'parser.c',
  'source.c',
  'spelling.c')
