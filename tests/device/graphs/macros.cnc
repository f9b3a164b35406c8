// Every step macro, in steps whose results macros.c checks against plain loops.
$include "point.h";
$param int n = 1000, parts = 5, height = 7, width = 45;
$param int depth = 2;
$tune depth in {1, 2, 4};
$param float gain = 1.5;
$param double offset = -0.25;
$param int8_t tiny = -3;
$param string word = "a \"b\"";

[float x[n + p] : p];
[point points[3] : ()];
env -> [x : {0..parts}], [points : ()];

// Folds and team memory, with a team size that varies.
[double folds[5] : p];
[float reversed[n + p] : p];
{fold : p} parallel=team, threads=24 + 40 * p, shared=3 + 4 * (n + parts);
{fold : p} <- [x : p] -> [folds : p], [reversed : p];
env -> {fold : {0..parts}};

// Atomics, across the blocks of a grid.
[int ints[4] : ()] zeroed;
[unsigned unsigneds[3] : ()] zeroed;
[int64_t wides[3] : ()] zeroed;
[float floats[3] : ()] zeroed;
[double doubles[3] : ()] zeroed;
{count : ()} parallel=grid(n);
{count : ()} -> [ints : ()], [unsigneds : ()], [wides : ()], [floats : ()], [doubles : ()];
env -> {count : ()};

// Bounded items, ranges and absent inputs.
[int picked[<= n + p] : p];
[int64_t lengths[parts + 3] : ()];
{pick : p} <- [x : p] -> [picked : p];
{measure : ()} <- [all @ picked : {0..parts}], [first @ x : 0], [none @ x : 1] $when(n < 0)
    -> [lengths : ()];
env -> {pick : {0..parts}}, {measure : ()};

// Rectangles, nested loops, ranged outputs and updates.
[int cells[height * width] : t, k];
{fill : ()} parallel=team;
{fill : ()} -> [out @ cells : 0, {0..2}];
{bump : t, k} parallel=grid(height * width);
{bump : t, k} <- [old @ cells : t - 1, k] -> [out @ cells : t, k] $update(old);
env -> {fill : ()}, {bump : {1..4}, {0..2}};

// Parameters, structs and the C library.
[double values[12] : k];
[point moved : k];
{compute : k} <- [points : ()] -> [values : k], [moved : k];
env -> {compute : {-1..2}};

[folds], [reversed], [ints], [unsigneds], [wides], [floats], [doubles], [picked], [lengths],
    [cells : 1, 0], [cells : 3, {0..2}], [values], [moved] -> env;
