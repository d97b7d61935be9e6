-- Reading, casting and printing numbers, and the functions of them.
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
raw = LOAD 'data/numbers.txt' AS (v);
loaded = FOREACH raw GENERATE v, (int)v AS i, (long)v AS l, (SIZE(v) < 10 ? (float)v : 0f) AS f, (double)v AS d, (boolean)v AS b;
texts = FOREACH raw GENERATE (chararray)v AS v;
from_text = FOREACH texts GENERATE v, (int)v AS i, (double)v AS d;
doubles = FOREACH raw GENERATE (double)v AS d;
narrowed = FOREACH doubles GENERATE d, (int)d AS i, (long)d AS l, (d < 1e7 ? (float)d : 0f) AS f, ROUND(d), ROUND((float)d), -d AS n, (d > 1 ? 1 : 0);
wrapped = FOREACH beers GENERATE id, (int)sold AS i, sold * sold, sold / -5, sold % 5, id * 2147483647, id / 2.0f, abv / 0, 1.5f + id, 1e3, -2147483647 - id;
maths = FOREACH beers GENERATE id, CEIL(abv), FLOOR(abv), ABS(abv), ABS(sold), SQRT(abv), ROUND_TO(CBRT(abv), 6), ROUND_TO(SIN(id), 6), ROUND_TO(EXP(id), 6), LOG(0), LOG10(1000), ROUND_TO(ATAN(id), 6);
rounded = FOREACH beers GENERATE id, ROUND_TO(abv, 1), ROUND_TO(abv, 1, 4), ROUND_TO(abv, 0, 3), ROUND_TO(abv, -1), ROUND_TO((float)abv, 1), ROUND(id);
exact = LOAD 'data/beers.tsv' AS (id:int, name, style:chararray, abv:bigdecimal, sold:biginteger);
big = FOREACH exact GENERATE id, abv, abv * abv, abv + 0.10BD, abv / 3BD, sold * sold * sold, sold / 7BI, sold % 7BI, -sold AS n, ABS(sold), (double)abv AS d, (int)abv AS i, (abv > 5BD ? 1 : 0), (bigdecimal)sold AS b;
big_sums = FOREACH (GROUP exact BY style) GENERATE group, SUM(exact.abv), AVG(exact.abv), MIN(exact.abv), SUM(exact.sold), MAX(exact.sold), AVG(exact.sold);
by_size = FOREACH exact GENERATE abv, id;
big_sorted = ORDER by_size BY abv;
truth = FOREACH beers GENERATE id, dry, (int)dry AS i, (chararray)dry AS c, (dry ? 1 : 0) AS f, (dry OR id > 5 ? 'y' : 'n'), (dry AND id > 5 ? 'y' : 'n'), (id gte 3 ? true : false);

STORE loaded INTO 'out/loaded';
STORE from_text INTO 'out/from_text';
STORE narrowed INTO 'out/narrowed';
STORE wrapped INTO 'out/wrapped';
STORE maths INTO 'out/maths';
STORE rounded INTO 'out/rounded';
STORE big INTO 'out/big';
STORE big_sums INTO 'out/big_sums';
STORE big_sorted INTO 'out/big_sorted';
STORE truth INTO 'out/truth';
