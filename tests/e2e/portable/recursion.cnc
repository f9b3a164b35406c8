// Steps that start steps: tags as a set, unique tags, chains, and affinities.
$param int n = 20;

// Most tags are put twice, and must start their steps once.
[int64_t fib : k];
<want : k>;
<want> :: {split}, (add @ CPU=1, GPU=5);
env -> <want : n>;
{split : k} -> <want : {k - 2..k}> $when(k > 1);
(add : k) <- [a @ fib : k - 1] $when(k > 1), [b @ fib : k - 2] $when(k > 1) -> [fib : k];

[int leaves : ()] reduce=sum;
<branch : depth, path> unique;
<branch> :: {grow @ CPU=1};
env -> <branch : 0, 0>;
{grow : depth, path}
    -> <branch : depth + 1, {2 * path..2 * path + 2}> $when(depth < n / 2),
       [leaves : ()] $when(depth == n / 2);

// The Collatz sequence from n.
[int64_t term : t];
env -> {begin : ()}, {advance : 0};
{begin : ()} -> [term : 0];
{advance : t} <- [now @ term : t] -> [next @ term : t + 1], {advance : t + 1} $when(next != 1);

[fib : n], [leaves], [term : $last] -> env;
