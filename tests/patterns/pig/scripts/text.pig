-- The functions of text, and Java's regular expressions.
beers = LOAD 'data/beers.tsv' AS (id:int, name:chararray, style:chararray, abv:double, sold:long, brewed:datetime, dry:boolean);
cases = FOREACH beers GENERATE id, LCFIRST(name), UCFIRST(name), LTRIM(name), RTRIM(name), UPPER(name), SIZE(name), SIZE(id);
parts = FOREACH beers GENERATE id, SUBSTRING(name, 4, 4), SUBSTRING(name, 3, 1), SUBSTRING(name, 7, 9), SUBSTRING(name, 10, 99), SUBSTRING(style, 1, id), SUBSTRING(style, 3, 5);
named = FILTER beers BY name IS NOT NULL;
found = FOREACH named GENERATE id, INDEXOF(name, 'e'), INDEXOF(name, 'f', 0), INDEXOF(style, 'e', 0), LAST_INDEX_OF(name, 's'), ENDSWITH(name, 'Ale'), STARTSWITH(name, ''), EqualsIgnoreCase(name, 'PILS');
printed = FOREACH beers GENERATE SPRINTF('%3d|%-8s|%8.2f|%,d|%05d|%x|%+.1e|%b|%.2s%%', id, style, abv, sold, id, sold, abv, dry, style);
replaced = FOREACH beers GENERATE id, REPLACE(name, '(\\w+) (\\w+)', '$2 $1'), REPLACE(name, '\\p{Punct}', '/'), REPLACE(style, 'a*', '-'), REPLACE(name, '[^\\p{L}]+', '_'), REPLACE(name, '^.', '#'), REPLACE(name, '\\W', '');
extracted = FOREACH beers GENERATE id, REGEX_EXTRACT(name, '(x)?(\\w+)', 1), REGEX_EXTRACT(name, '[a-z](?=e)', 0), REGEX_EXTRACT(name, '(?i)(s\\w*)', 1), REGEX_EXTRACT(name, '(a)', 2), REGEX_EXTRACT_ALL(name, '(\\w+)[ ,](.*)'), REGEX_SEARCH(name, '([aeiou].)');
pieces = FOREACH beers GENERATE id, STRSPLIT(name), STRSPLIT(name, '[,;]'), STRSPLIT(name, ' '), STRSPLIT(name, ' ', -1), STRSPLIT(name, 'e', 2), STRSPLIT(style, ''), STRSPLIT(style, 'ale');
bagged = FOREACH named GENERATE id, FLATTEN(STRSPLITTOBAG(name, ' '));
matched = FILTER beers BY name MATCHES '\\s*\\QStout\\E\\s' OR name MATCHES '(?<first>.)[a-z]++' OR style MATCHES 'x|lag.r';
tokens = FOREACH beers GENERATE id, TOKENIZE(name), TOKENIZE(name, 'äe') AS others;
raw = LOAD 'data/beers.tsv' AS (id, name, style);
untyped = FOREACH raw GENERATE CONCAT(name, style), CONCAT(style, '-', id), SIZE(name), UPPER(style), (name < style ? 1 : 0), (id == 2 ? 1 : 0);

STORE cases INTO 'out/cases';
STORE parts INTO 'out/parts';
STORE found INTO 'out/found';
STORE printed INTO 'out/printed';
STORE replaced INTO 'out/replaced';
STORE extracted INTO 'out/extracted';
STORE pieces INTO 'out/pieces';
STORE bagged INTO 'out/bagged';
STORE matched INTO 'out/matched';
STORE tokens INTO 'out/tokens';
STORE untyped INTO 'out/untyped';
