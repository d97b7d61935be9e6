-- Orders, ranks and limits.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
every_field_sorted = ORDER ratings BY * DESC;
flags = FOREACH beers GENERATE dry, name;
flags_sorted = ORDER flags BY dry DESC, name;
ranked = RANK ratings BY * DESC;
counts = FOREACH (GROUP ratings BY who) GENERATE group, COUNT(ratings) AS n;
in_order = ORDER counts BY n DESC, group;
first_sorted = LIMIT in_order 1 + 2;
none = LIMIT ratings 0;
whole_sample = SAMPLE ratings 1.0;
empty_sample = SAMPLE ratings 0;

STORE every_field_sorted INTO 'out/every_field_sorted';
STORE flags_sorted INTO 'out/flags_sorted';
STORE ranked INTO 'out/ranked';
STORE first_sorted INTO 'out/first_sorted';
STORE none INTO 'out/none';
STORE whole_sample INTO 'out/whole_sample';
STORE empty_sample INTO 'out/empty_sample';
