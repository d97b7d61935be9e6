-- Where Java's regexes, formats and zones are not Python's.
a = LOAD 'data/java.txt' AS (s:chararray, n:long, t:chararray, m:map[]);
edges = FOREACH a GENERATE REPLACE(s, '\\b', '|'), REPLACE(s, '\\B', '|'), REPLACE(s, '(?U)\\w', '_'),
    REPLACE(s, '(?iu)\\w', '_'), REPLACE(s, '(?iu)[^\\W]', '_'), REPLACE(s, '(?iu)é', '_'), REPLACE(s, '(?i)é', '_');
classes = FOREACH a GENERATE REPLACE(s, '\\h', '_'), REPLACE(s, '\\H', '_'), REPLACE(s, '[\\w-.]', '_'),
    REPLACE(s, '[\\d-z]', '_'), REPLACE(s, '[\\p{Upper}-c]', '_'), REPLACE(s, '\\P{Lower}', '_'), REPLACE(s, '\\V', '_');
flags = FOREACH a GENERATE (s MATCHES '^(?i)ale.*' ? 1 : 0), REPLACE(s, 'i(?i)D|key', '_'),
    REPLACE(s, '(A(?i)LE)|(K)ey|c', '_'), REPLACE(s, '(?i)a(?-i)l', '_'), REPLACE(s, '(?i:A)u', '_'),
    REPLACE(s, '(?x) a u # a ( remark', '_');
behind = FOREACH a GENERATE REGEX_EXTRACT(s, '(?<=id=|KEY=)(\\d+)', 1), REPLACE(s, '(?<!id=|=1|x)\\d', '_');
groups = FOREACH a GENERATE REPLACE(s, '(a)(b)(c)(d)(e)(f)(g)(h)(i)(j)', '\$10\$11'), REPLACE(s, '(a)', '\$10');
numbers = FOREACH a GENERATE SPRINTF('%x %o %X', n, n, (int) n), GetYear(ToDate(n)), GetWeekYear(ToDate(n)),
    GetMonth(ToDate(n)), GetDay(ToDate(n)), GetWeek(ToDate(n)), GetHour(ToDate(n));
zones = FOREACH a {
    named = ToDate(t, 'yyyy-MM-dd HH:mm z');
    clock = SUBSTRING(t, 0, 16);
    GENERATE named, GetHour(named), ToUnixTime(named), ToString(named, 'z'),
        ToDate(t, 'yyyy-MM-dd HH:mm z', '+01:00'),
        ToDate(CONCAT(clock, ' Europe/Oslo'), 'yyyy-MM-dd HH:mm ZZZ'),
        ToString(ToDate(clock, 'yyyy-MM-dd HH:mm', 'America/New_York'), 'z'),
        ToString(ToDate(clock, 'yyyy-MM-dd HH:mm', 'Europe/London'), 'z'),
        ToString(ToDate(clock, 'yyyy-MM-dd HH:mm', 'Asia/Kolkata'), 'z Z'),
        ToString(ToDate(clock, 'yyyy-MM-dd HH:mm', '+05:30'), 'z');
};
entries = FOREACH (FILTER a BY m IS NOT NULL) GENERATE n, FLATTEN(m) AS word;
words = FOREACH entries GENERATE word, n;

STORE edges INTO 'out/edges';
STORE classes INTO 'out/classes';
STORE flags INTO 'out/flags';
STORE behind INTO 'out/behind';
STORE groups INTO 'out/groups';
STORE numbers INTO 'out/numbers';
STORE zones INTO 'out/zones';
STORE words INTO 'out/words';
STORE entries INTO 'out/entries';
