// Domains that are not boxes: the triangles of a factorisation, a halving tree, and strides.
$param int n = 6, levels = 4;

// LDL' of the matrix min(i, j) + 1, whose factors are all ones.
[int64_t a : i, j, k];
[int64_t trace : ()];
env -> {enter : i in {0..n}, j in {0..i + 1}},
       {eliminate : k in {0..n}, i in {k + 1..n}, j in {k + 1..i + 1}}, {inspect : ()};
{enter : i, j} -> [a : i, j, 0];
{eliminate : k, i, j}
    <- [old @ a : i, j, k], [left @ a : i, k, k], [top @ a : j, k, k], [pivot @ a : k, k, k]
    -> [entry @ a : i, j, k + 1] $update(old);
{inspect : ()} <- [entries @ a : i in {0..n}, j in {0..i + 1}, j] -> [trace : ()];

// The kept leaf must survive the update that starts from it.
[int64_t node[2] : level, i];
env -> {leaf : {0..1 << levels}}, {merge : l in {1..levels + 1}, {0..1 << (levels - l)}};
{leaf : i} -> [node : 0, i];
{merge : l, i} <- [low @ node : l - 1, 2 * i], [high @ node : l - 1, 2 * i + 1]
    -> [both @ node : l, i] $update(low);

[int64_t third : i];
env -> {sample : i in {-7..8}} $when(i % 3 == 0);
{sample : i} <- [from @ node : 0, i / 4 + 1] -> [third : i / 3];

[trace], [node : 0, 0], [node : levels, 0], [third] -> env;
