#!/bin/sh
# Vim recognises a graph by its name, and gives each part of it the right group.
# Usage: vim.sh EDITORS/vim
set -eu
command -v vim >/dev/null || exit 77
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

cat >"$folder/g.cnc" <<'END'
[float tile[n] : t] zeroed; // <go> "text"
<go> :: {blur}; env -> <go : k in {0..2}>;
{blur : t} priority=-t <- [a @ tile : wrap(t, 4)] $when(t > 1.5e3); $link "a//b";
END

cat >"$folder/expected" <<'END'
Type float
Collection tile
Attribute zeroed
Comment // <go> "text"
Collection go
Operator ::
Collection blur
Keyword env
Operator ->
Collection go
Keyword in
Number 0
Operator ..
Number 2
Collection blur
Attribute priority
Operator <-
Binding a
Operator @
Collection tile
Function wrap
Number 4
Keyword $when
Number 1.5e3
Keyword $link
String "a//b"
END

cat >"$folder/list.vim" <<'END'
let &runtimepath = $SYNTAX . ',' . &runtimepath
syntax on
edit $FOLDER/g.cnc
let runs = []
for row in range(1, line('$'))
  let previous = ''
  for column in range(1, len(getline(row)))
    let group = synIDattr(synID(row, column, 1), 'name')
    if group != '' && group != previous
      call add(runs, group[3:] . ' ')
    endif
    if group != ''
      let runs[-1] .= getline(row)[column - 1]
    endif
    let previous = group
  endfor
endfor
call writefile(runs, $FOLDER . '/actual')
quit
END

SYNTAX=$1 FOLDER=$folder vim -N -n -u NONE -i NONE -es -S "$folder/list.vim" </dev/null
diff "$folder/expected" "$folder/actual"
