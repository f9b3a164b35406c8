// Intel's classic notation, with no tag functions.
[int number <int>];
[int factors <int>];
<int candidates>;

<candidates> :: (factorise);
env -> [number], <candidates>;
[number] -> (factorise) -> [factors];
[factors] -> env;
