// Array items in a stencil on a ring: wrap, % by a parameter, $if, $update, refcount and $last.
$param int tiles = 4, width = 3, steps = 5;

[uint32_t first[width] : i];
[uint32_t cells[width] : t, i];
[uint32_t history[width] : t, i] refcount=1;
[uint32_t digest : i];

env -> {fill : {0..tiles}}, {mix : {0..steps}, {0..tiles}}, {record : {0..steps}, {0..tiles}};

{fill : i} parallel=team;
{fill : i} -> [first : i], [history : 0, i];

{mix : t, i} parallel=team, threads=32, priority=-t;
{mix : t, i}
    <- $if (t == 0) {
           [west @ first : wrap(i - 1, tiles)], [mine @ first : i], [east @ first : (i + 1) % tiles]
       } $else {
           [west @ cells : t, wrap(i - 1, tiles)], [mine @ cells : t, i],
           [east @ cells : t, (i + 1) % tiles]
       }
    -> [next @ cells : t + 1, i];

{record : t, i} parallel=team;
{record : t, i}
    <- [old @ history : t, i], [now @ cells : t + 1, i]
    -> [sums @ history : t + 1, i] $update(old);

env -> (fold : {0..tiles});
(fold : i) <- [sums @ history : steps, i] -> [digest : i];

[cells : $last, {0..2}], [digest : {0..2}] -> env;
