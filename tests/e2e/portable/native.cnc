// Native bodies on every kind of place, between portable ones.
$param int n = 7, rounds = 4, size = 1000;
$param int fault = 0;
$require(n >= 3 && size >= 30, "n must be at least 3, and size 30");

[int mark : i];
[int a[size] : t, i];
[int b[size] : t, i];
[int some[<= size / 10] : i];
[int joined[<= size / 2] : ()];
[int count : ()];
[int64_t sum : ()];
[int64_t total : ()] reduce=sum;
[int last : ()];
[int x : i];
[int y : i];

env -> (choose : {0..n}), {fill : {0..n}}, {rotate : {0..rounds}, {0..n}},
       {bump : {0..rounds}, {0..n}}, {cut : {0..n}}, {join : ()}, {add : ()};

(choose : i) -> [mark : i];
{fill : i} -> [out @ a : 0, i];

{rotate : t, i} parallel=grid(size), priority=-t;
{rotate : t, i}
    <- [mark : i], [left @ a : t, i-1] $when(i > 0 && t % 2 == 1), [old @ a : t, i]
    -> [out @ b : t, i] $update(old);
{bump : t, i} <- [old @ b : t, i] -> [out @ a : t+1, i] $update(old);

{cut : i} <- [in @ a : rounds, i] -> [some : i], [total];
{join : ()} <- [parts @ some : {0..3}] -> [joined], [count], {note : ()} $when(count > 0);
{add : ()} <- [joined] -> [sum];
{note : ()} <- [count] -> [last];

[sum : ()], [total : ()], [last : ()] -> env;

// Long enough to run in strips, if it had no native body.
env -> {start : {0..1500}}, {pass : {0..1500}};
{start : i} -> [x : i];
{pass : i} <- [x : i] -> [y : i];
[y : 1499] -> env;
