// A little of everything that makes the runtime allocate.
$param int n = 6, steps = 3, size = 40;
$param string label = "medley";

[int seed[size] : i];
[int u[size] : t, i];
[double mass : t] reduce=sum;
[int large[<= size] : i];
[char word[] : ()];
[int64_t answer : ()];
<again : t>;

env -> [seed : {0..n}], {start : {0..n}}, <again : 0>, {sift : {0..n}}, (conclude : ());
<again> :: (spread);

{start : i} parallel=grid(size);
{start : i} <- [seed : i] -> [u : 0, i] $update(seed);

(spread : t) priority=-t;
(spread : t) -> {blend : t, {0..n}}, <again : t+1> $when(t+1 < steps);

{blend : t, i} parallel=team, shared=size * sizeof(int);
{blend : t, i} <- [own @ u : t, i], [next @ u : t, wrap(i+1, n)]
    -> [out @ u : t+1, i], [mass : t];

{sift : i} <- [u : steps, i] -> [large : i];
(conclude : ()) <- [lists @ large : {0..n}], [u] -> [answer], [word : ()];

[u : $last, {0..n}], [mass], [word], [answer] -> env;
