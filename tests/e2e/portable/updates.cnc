// Updates that must not be seen by other readers, outputs chosen by $if, and atomics on wide types.
$param int n = 5;
$param bool swapped = 0;

[int base[n] : i];
[int raised[n] : by, i];
[int plain : i];
[int even[n] : i];
[int odd[n] : i];
[float reals[3] : ()];
[int64_t wides[3] : ()];

env -> {fill : ()}, {raise : {1..3}}, {watch : {0..3}}, {sort : {0..3}}, {survey : ()};

{fill : ()} -> [rows @ base : {0..3}];

// Two instances update the same three items, which a third step reads, twice over.
{raise : by} parallel=team;
{raise : by} <- [old @ base : {0..3}] -> [rows @ raised : by, {0..3}] $update(old);
{watch : i} <- [one @ base : i], [same @ base : i], [later @ raised : 2, i] -> [plain : i];

{sort : i} <- [old @ raised : 1, i]
    -> $if ((i + swapped) % 2 == 0) { [out @ even : i] $update(old) }
       $else { [out @ odd : i] $update(old) };

{survey : ()} parallel=team;
{survey : ()} <- [row @ raised : 2, 2] -> [reals : ()], [wides : ()];

[plain], [even], [odd], [reals], [wides] -> env;
