-- Casts, written and implied, of simple and of nested values.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
untyped = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer, who, stars);
nested = LOAD 'data/nested.tsv' AS (id:int, t:(s:chararray, n:int), a:{(s:chararray, n:int)}, b:bag{x:tuple(s:chararray, n:int)}, m:[]);
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
declared = FOREACH ratings GENERATE beer AS wide:long, stars AS text:chararray, (double)stars AS d;
others = FOREACH ratings GENERATE (chararray)beer, (boolean)stars, (biginteger)stars AS i, (bigdecimal)stars AS d;
implied = FOREACH untyped GENERATE stars + 1, stars + 1L, stars * 1.5, stars % 2, stars - beer, (stars == '5' ? 1 : 0), (stars IS NULL ? 0 : stars) AS filled;
as_text = FOREACH untyped GENERATE TOKENIZE(who), STRSPLIT(who, 'n'), REPLACE(who, 'n', 'm'), CONCAT(who, '!'), LOWER(who), ToDate(stars, 'd');
tested = FILTER untyped BY stars > 2.5 AND who IN ('ann', 'bo') AND beer IN (1, 2);
bytes = LOAD 'data/nested.tsv' AS (id, t, a, b, m);
from_bytes = FOREACH bytes GENERATE (tuple(chararray, int))t, (bag{tuple(chararray, long)})a, (map[])m, (map[int])m AS numbers;
inside = FOREACH nested GENERATE (tuple(chararray, double))t, (bag{tuple(chararray, long)})a, (int)m#'ibu' * 2;
sized = FOREACH beers GENERATE id, STRSPLIT(name, ' ') AS words:(first:chararray, last:chararray);
texts = LOAD 'data/numbers.txt' AS (v:chararray);
longs = FOREACH texts GENERATE v, (long)v AS l, (boolean)v AS b;
vague = LOAD 'data/nested.tsv' AS (id, t:tuple(), a:bag{}, b:{null:(s, n)}, m:map[int]);

STORE declared INTO 'out/declared';
STORE others INTO 'out/others';
STORE implied INTO 'out/implied';
STORE as_text INTO 'out/as_text';
STORE tested INTO 'out/tested';
STORE from_bytes INTO 'out/from_bytes';
STORE inside INTO 'out/inside';
STORE sized INTO 'out/sized';
STORE longs INTO 'out/longs';
STORE vague INTO 'out/vague';
