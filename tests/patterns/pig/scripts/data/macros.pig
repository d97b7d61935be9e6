DEFINE best(rows, field, n) RETURNS top {
    sorted = ORDER $rows BY $field DESC, who, beer;
    $top = LIMIT sorted $n;
};
DEFINE keep(rows, place) RETURNS void {
    STORE $rows INTO 'out/$place';
};
