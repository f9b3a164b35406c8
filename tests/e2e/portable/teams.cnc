// What threads of one instance do together: team memory, folds, atomics and grids; struct items.
$include "teams_types.h";
$param int n = 1000, rows = 37;

[int values[n] : k];
[int reversed[n] : k];
[struct summary brief : k];
[int counts[7] : k] zeroed;
[int table[rows * n] : k];
[int64_t report[12] : k];

<work : k>;
<work> :: {fill}, {reverse}, {fold}, {count}, {tabulate}, (gather);
env -> <work : {0..2}>;

{fill : k} parallel=grid(n);
{fill : k} -> [values : k];

{reverse : k} parallel=team, threads=64, shared=4 * n + 64;
{reverse : k} <- [values : k] -> [reversed : k];

{fold : k} parallel=team;
{fold : k} <- [reversed : k] -> [brief : k];

{count : k} parallel=grid(n);
{count : k} <- [values : k] -> [counts : k];

{tabulate : k} parallel=grid(rows * n);
{tabulate : k} <- [values : k] -> [table : k];

(gather : k) <- [brief : k], [counts : k], [table : k], [reversed : k] -> [report : k];

[report] -> env;
