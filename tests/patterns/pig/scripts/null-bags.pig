-- Bags, tuples and maps that are null or empty.
nested = LOAD 'data/nested.tsv' AS (id:int, t:(s:chararray, n:int), a:{(s:chararray, n:int)}, b:bag{x:tuple(s:chararray, n:int)}, m:[]);
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
members = FOREACH nested GENERATE id, t.s, t.$1, a.s, a.(n, s), b.$0, m#'ibu', m#'none';
flat = FOREACH nested GENERATE id, FLATTEN(t), FLATTEN(a);
product = FOREACH nested GENERATE id, FLATTEN(a), FLATTEN(b);
wrapped = FOREACH nested GENERATE id, TOBAG(t), TOBAG(a), TOTUPLE(t, m), DIFF(id, t.n);
keys = FOREACH nested GENERATE id, FLATTEN(KEYSET(m));
ordered = FOREACH nested {
    down = ORDER a BY * DESC;
    GENERATE id, down;
};
filtered = FOREACH nested {
    a = FILTER a BY n > 1;
    GENERATE id, a;
};
limited = FOREACH nested {
    none = LIMIT a 0;
    GENERATE id, none, IsEmpty(none), MAX(none.n);
};
reassigned = FOREACH nested {
    x = id + 1;
    x = x * 2;
    GENERATE x, id;
};
nobody = FILTER ratings BY beer > 100;
padded = JOIN ratings BY beer LEFT, nobody BY beer;
defaults = FOREACH (COGROUP ratings BY beer, nobody BY beer) GENERATE group, nobody, COUNT(nobody), FLATTEN((IsEmpty(nobody) ? {(0)} : nobody.stars));

STORE members INTO 'out/members';
STORE flat INTO 'out/flat';
STORE product INTO 'out/product';
STORE wrapped INTO 'out/wrapped';
STORE keys INTO 'out/keys';
STORE ordered INTO 'out/ordered';
STORE filtered INTO 'out/filtered';
STORE limited INTO 'out/limited';
STORE reassigned INTO 'out/reassigned';
STORE padded INTO 'out/padded';
STORE defaults INTO 'out/defaults';
