#!/usr/bin/env bash
# Builds a new project outside the checkout in each way that docs/building.md gives, with spaces in
# every path. It tries the last commit, and expects that `./dev package` has made the .deb.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d --tmpdir 'cnc outside XXXXXX')
trap 'rm -rf "$work"' EXIT
prefix="$work/the prefix"
export XDG_CACHE_HOME=$work/cache
unset LD_LIBRARY_PATH

quietly() {
    "$@" >"$work/log" 2>&1 || ! cat "$work/log"
}

gives() {
    local output
    output=$("${@:2}")
    [[ $output == *"$1"* ]] || ! echo "'${*:2}' gave '$output', not '$1'"
}

# libcnc exports what the installed headers declare, and two functions that `cnc tune` shares.
may_be_exported() {
    [[ $1 == cnc_read_yaml || $1 == cnc_tuning_entries ]] || grep -rqw "$1" "$prefix/include" ||
        ! echo "libcnc exports $1, which is in no header"
}

# The files come from the manual, so that it is what is tested.
copy_from_manual() {
    awk -v first="# $1" '$0 == first { copying = 1 } /^```/ { copying = 0 } copying' \
        "$checkout/docs/building.md" >"$1"
}

enter_new_project() {
    echo "Trying $1"
    mkdir "$work/with $1"
    cd "$work/with $1"
    quietly "${2:-$prefix/bin/cnc}" new area
    cd area
}

# rebuilds PROGRAM COMMAND...: the command makes it, and makes it anew after an edit.
rebuilds() {
    quietly "${@:2}"
    gives 'pi = 3.14159' "$1"
    sed -i 's|return 4 /|return 2 /|' area.kernels.c
    quietly "${@:2}"
    gives 'pi = 1.57079' "$1"
    gives 'return 2 /' grep -ah 'return . /' "$1" # the source for devices
}

echo "Installing a release with clang and no optional feature, then moving it"
quietly meson dist -C "$checkout/build/package" --no-tests --allow-dirty --formats gztar
mkdir "$work/the source"
tar -xf "$checkout"/build/package/meson-dist/cnc-*.tar.gz -C "$work/the source" --strip-components 1
CC=clang CXX=clang++ quietly meson setup "$work/the source"{/build,} --prefix "$work/first prefix" \
    --libdir lib -Dauto_features=disabled -Dwerror=true
quietly meson install -C "$work/the source/build"
rm -r "$work/the source"
mv "$work/first prefix" "$prefix"

gives cnc_graph_run nm -D --defined-only "$prefix/lib/libcnc.so"
for symbol in $(nm -D --defined-only -j "$prefix/lib/libcnc.so"); do
    may_be_exported "$symbol"
done

enter_new_project 'cnc run'
gives 'pi = 3.14159' "$prefix/bin/cnc" run area.cnc
CNC=$prefix/bin/cnc CC=clang \
    quietly "$checkout/tests/e2e/run.sh" cpu "$checkout"/tests/e2e/*/{open,reductions,teams}.runs

echo "Trying MapReduce"
cp "$checkout"/examples/mapreduce/wordcount/wordcount.* .
gives $'2\tbe' "$prefix/bin/cnc" run wordcount.cnc - <<<'to be or not to be'

enter_new_project Make
copy_from_manual Makefile
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
rebuilds ./area make
gives -lhwloc pkg-config --static --libs cnc
quietly cc area*.c -I "$prefix/include" "$prefix/lib/libcnc.a" -lhwloc -lm -o static
gives 'pi = 1.57079' ./static
unset PKG_CONFIG_PATH

enter_new_project CMake
copy_from_manual CMakeLists.txt
quietly cmake -B build -DCMAKE_PREFIX_PATH="$prefix"
rebuilds build/area cmake --build build

enter_new_project Meson
copy_from_manual meson.build
mkdir subprojects
copy_from_manual subprojects/cnc.wrap
sed -i "s|^url = .*|url = file://$checkout|" subprojects/cnc.wrap
quietly meson setup build --force-fallback-for cnc
rebuilds build/area meson compile -C build

dpkg-deb --extract "$checkout"/build/cnc_*.deb "$work/the package"
enter_new_project 'the package' "$work/the package/usr/bin/cnc"
gives 'pi = 3.14159' "$work/the package/usr/bin/cnc" run area.cnc
