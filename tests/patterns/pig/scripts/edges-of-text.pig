-- Functions of text at the edges of their arguments.
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
one = FILTER beers BY id == 1;
cases = FOREACH one GENERATE UCFIRST(''), LCFIRST(''), TRIM('\t a\n'), UPPER('ß'), LOWER('İΣ'), SIZE(''), TOKENIZE('');
pieces = FOREACH one GENERATE STRSPLIT('', ','), STRSPLIT(',', ','), STRSPLIT(',a,', ','), STRSPLIT('a|b', '|'), STRSPLIT('a|b', '\\|'), STRSPLIT('a.b', '.'), STRSPLIT('a  b', '\\s+'), STRSPLIT('a;b', '\\u003B');
places = FOREACH beers GENERATE id, INDEXOF(name, 'e', 20), INDEXOF(name, ''), LAST_INDEX_OF(name, ''), SUBSTRING(name, -1, 2), SUBSTRING(name, 0, 0), SUBSTRING(name, 0, INDEXOF(name, ' ', 0));
sets = FOREACH beers GENERATE id, REPLACE(name, '[a-z&&[^aeiou]]', '_'), REPLACE(name, '[\\w&&[^a-m]&&[^P]]+', '_'), REPLACE(name, '[a-z&&def]', '_'), REPLACE(name, '[^\\x00-\\x7F]', '?');
parsed = FOREACH beers GENERATE id, FLATTEN((tuple(chararray, chararray))REGEX_EXTRACT_ALL(name, '(\\w+) (\\w+)')) AS (first, last);
printed = FOREACH beers GENERATE SPRINTF('%g %.3g %10.2G', abv, abv, abv), SPRINTF('%08.2f %.0f %10.3e', abv, abv, abv), SPRINTF('%S %o %s', style, id, brewed);
joined = FOREACH beers GENERATE CONCAT(style, (chararray)id), CONCAT(style, ' ', style, null);

STORE cases INTO 'out/cases';
STORE pieces INTO 'out/pieces';
STORE places INTO 'out/places';
STORE sets INTO 'out/sets';
STORE parsed INTO 'out/parsed';
STORE printed INTO 'out/printed';
STORE joined INTO 'out/joined';
