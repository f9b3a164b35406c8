#!/bin/sh
# Translates a graph whose names and strings could trip the generated C. The result must be the same
# bytes each time, compile without a warning, also as C++, and run.
set -eu
sources=$(cd "$(dirname "$0")/names" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$sources" "$scratch/copy"
cd "$scratch/copy"

"$CNC" translate glue.cnc -o ../first
"$CNC" translate glue.cnc -o ../second
diff -r ../first ../second

strict='-O0 -Wall -Wextra -Wpedantic -Werror'
mv glue.c glue.cpp
CFLAGS="-std=c11 $strict" CXXFLAGS="$strict" "$CNC" build glue.cnc glue.cpp -o program
CNC_DEVICES=cpu ./program >output
diff - output <<'END'
a "quoted" */ ??/ \ text
items = 37
END
