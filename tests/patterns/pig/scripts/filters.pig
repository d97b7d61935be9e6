-- Conditions, in which null is neither true nor false.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
raw = LOAD 'data/ratings.csv' USING PigStorage(',');
negated = FILTER ratings BY NOT stars > 2;
never = FILTER ratings BY stars != null;
with_a_constant = FILTER ratings BY who > 'b' AND true;
dry = FILTER beers BY dry;
sweet = FILTER beers BY NOT dry;
short_lines = FILTER raw BY $1 MATCHES 'a.*' AND $5 IS NULL;
regex_in_a_field = FILTER beers BY name MATCHES '(?i).*ALE' OR name MATCHES style;
wide = FILTER beers BY abv == 4.5f OR sold >= 9000000000L;
recent = FILTER beers BY brewed > ToDate('2021-01-01') OR brewed == ToDate('2020-02-29T18:29:59Z');
roots = FOREACH ratings GENERATE SQRT(stars - 3) AS root;
not_numbers = FOREACH roots GENERATE root, (root == root ? 1 : 0), (root > 1 ? 1 : 0), (root < 1 ? 1 : 0);

STORE negated INTO 'out/negated';
STORE never INTO 'out/never';
STORE with_a_constant INTO 'out/with_a_constant';
STORE dry INTO 'out/dry';
STORE sweet INTO 'out/sweet';
STORE short_lines INTO 'out/short_lines';
STORE regex_in_a_field INTO 'out/regex_in_a_field';
STORE wide INTO 'out/wide';
STORE recent INTO 'out/recent';
STORE not_numbers INTO 'out/not_numbers';
