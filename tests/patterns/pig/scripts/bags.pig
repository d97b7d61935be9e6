-- Tuples, bags and maps: their functions, and nested FOREACH.
nested = LOAD 'data/nested.tsv' AS (id:int, t:(s:chararray, n:int), a:{(s:chararray, n:int)}, b:bag{x:tuple(s:chararray, n:int)}, m:[]);
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
loaded = FOREACH nested GENERATE *, SIZE(t), SIZE(a), SIZE(m), COUNT(a), MAX(a.s), m#'ibu' + 1;
whole = FILTER nested BY a IS NOT NULL;
joined = FOREACH whole GENERATE id, BagToString(a), BagToString(b, '+'), BagToTuple(a), IsEmpty(m);
sets = FOREACH whole GENERATE id, FLATTEN(SUBTRACT(a, b)), SIZE(DIFF(a, b));
built = FOREACH nested GENERATE (id, t.s), {(id, 1), (t.n, 2)}, {id, 7}, ['k', id], TOBAG(id, 'x'), TOMAP('a', id, 'b', t.s), t.(n, s);
first = FILTER nested BY id == 1;
constants = FOREACH first GENERATE (1, 'a', 2.5), {(1, 'a'), (2, 'b')}, ['k'#1, 'j'#'v'], null, (t == ('hop', 2) ? 'same' : 'other'), TOMAP(b);
entries = FOREACH nested GENERATE id, KEYSET(m), VALUELIST(m), SIZE(VALUESET(m));
with_map = FILTER nested BY id < 3;
flat_map = FOREACH with_map GENERATE id, FLATTEN(m);
inner_bags = FOREACH whole {
    above = FILTER a BY n > 1;
    sums = FOREACH a GENERATE UPPER(s), n + 1;
    once = DISTINCT a;
    GENERATE id, above, sums, SIZE(once);
};
crossed = FOREACH whole {
    pairs = CROSS a, b;
    GENERATE id, FLATTEN(pairs);
};
best = FOREACH whole GENERATE id, FLATTEN(TOP(1, 1, a));
deep = FOREACH (GROUP whole ALL) {
    flat = FOREACH whole GENERATE id, FLATTEN(b);
    GENERATE FLATTEN(flat);
};
ranked = FOREACH (GROUP ratings BY who) {
    down = ORDER ratings BY stars DESC, beer DESC;
    two = LIMIT down 2;
    beers = DISTINCT ratings.beer;
    good = FILTER ratings BY stars > 2;
    GENERATE group, two.beer, COUNT(beers), AVG(good.stars);
};
SET pig.exec.nocombiner true;  -- Pig's own COV fails in a combiner
sure = FOREACH (FILTER ratings BY beer IS NOT NULL AND stars IS NOT NULL) GENERATE (double)beer AS x, (double)stars AS y;
moments = FOREACH (GROUP sure ALL) GENERATE FLATTEN(COV(sure.x, sure.y)), FLATTEN(COR(sure.x, sure.y));
stats = FOREACH moments GENERATE $0, $1, ROUND_TO((double)$2, 9), ROUND_TO((double)$5, 9);

STORE loaded INTO 'out/loaded';
STORE joined INTO 'out/joined';
STORE sets INTO 'out/sets';
STORE built INTO 'out/built';
STORE constants INTO 'out/constants';
STORE entries INTO 'out/entries';
STORE flat_map INTO 'out/flat_map';
STORE inner_bags INTO 'out/inner_bags';
STORE crossed INTO 'out/crossed';
STORE best INTO 'out/best';
STORE deep INTO 'out/deep';
STORE ranked INTO 'out/ranked';
STORE stats INTO 'out/stats';
