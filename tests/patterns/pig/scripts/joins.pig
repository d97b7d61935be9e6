-- Joins on several keys, on mixed types, and by each strategy.
ratings = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer:int, who:chararray, stars:int);
untyped = LOAD 'data/ratings.csv' USING PigStorage(',') AS (beer, who, stars);
raw = LOAD 'data/ratings.csv' USING PigStorage(',');
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
named = FOREACH beers GENERATE id, name;
two_keys = JOIN ratings BY (beer, stars), untyped BY (beer, stars);
replicated_left = JOIN ratings BY (beer, stars) LEFT, untyped BY (beer, stars) USING 'replicated';
mixed_types = JOIN untyped BY beer, named BY id USING 'replicated';
half_typed = JOIN ratings BY beer, raw BY $0;
skewed_right = JOIN ratings BY beer RIGHT, named BY id USING 'skewed';
bloomed = JOIN ratings BY beer, named BY id USING 'bloom';
on_a_constant = JOIN named BY 1, ratings BY 1;
crossed = CROSS raw, named;
both = JOIN ratings BY beer, beers BY id;
regrouped = FOREACH (GROUP both BY (beers::style, who)) GENERATE FLATTEN(group), MAX(both.beers::abv), SUM(both.stars);

STORE two_keys INTO 'out/two_keys';
STORE replicated_left INTO 'out/replicated_left';
STORE mixed_types INTO 'out/mixed_types';
STORE half_typed INTO 'out/half_typed';
STORE skewed_right INTO 'out/skewed_right';
STORE bloomed INTO 'out/bloomed';
STORE on_a_constant INTO 'out/on_a_constant';
STORE crossed INTO 'out/crossed';
STORE regrouped INTO 'out/regrouped';
