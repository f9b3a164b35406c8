// Adds a sparse matrix times x to y, over and over. Each block of rows is a chain of its own.

$param int n = 50000, passes = 200, size = 1024;
$require(size > 0, "size must be positive");
$let int blocks = (n + size - 1) / size;

[double x[n] : ()];
[int start[min(size, n - b * size) + 1] : b];       // where each row's entries begin
[int column[] : b];
[double value[] : b];
[double y[min(size, n - b * size)] : t, b] zeroed;  // after pass t

env -> [x : ()], [start : {0..blocks}], [column : {0..blocks}], [value : {0..blocks}];
env -> {multiply : {0..passes}, {0..blocks}};

{multiply : t, b} parallel=team;
{multiply : t, b}
    <- [x], [start : b], [column : b], [value : b], [old @ y : t-1, b] $when(t > 0)
    -> [y : t, b] $update(old);

[y : passes-1, {0..blocks}] -> env;
