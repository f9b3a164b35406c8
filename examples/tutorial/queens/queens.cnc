// Counts the ways to put n queens on an n by n board so that none attacks another. The search tree
// is not known beforehand: each placement starts those that may follow it.

$param int n = 8;
$require(0 < n && n <= 15, "n must be from 1 to 15");

[int safe : row, earlier, column];      // a bit for each column that is safe in the next row
[int64_t solutions : ()] reduce=sum;

// A queen at (row, column). The digits of `earlier`, in base n, are the columns of those above it.
<queen : row, earlier, column> unique;
<queen> :: {place};

env -> <queen : 0, 0, {0..n}>;

{place : row, earlier, column}
    -> [safe : row, earlier, column], [solutions],
       <queen : row+1, earlier*n + column, next in {0..n}> $when((safe >> next) & 1);

[solutions] -> env;
