// Two portable steps in a row, between steps on the host.
$param int n = 4, size = 1000;

[int first[size] : i];
[int second[size] : i];
[int third[size] : i];
[int sums : i];
<go : i>;

env -> <go : {0..n}>;
<go> :: (fill), {twice}, {mark}, (add);

(fill : i) -> [first : i];
{twice : i} parallel=team;
{twice : i} <- [first : i] -> [second : i];
{mark : i} parallel=team;
{mark : i} <- [second : i] -> [third : i];
(add : i) <- [third : i] -> [sums : i];

[sums : n - 1] -> env;
