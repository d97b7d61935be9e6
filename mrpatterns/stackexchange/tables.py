"""The eight tables of a dump: their fields, and the names that their files go by."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Any

# Every attribute that any year's dump has, in the order of the files.
_FIELDS = {
    "Posts": """Id PostTypeId AcceptedAnswerId ParentId CreationDate Score ViewCount Body
        OwnerUserId OwnerDisplayName LastEditorUserId LastEditorDisplayName LastEditDate
        LastActivityDate Title Tags AnswerCount CommentCount FavoriteCount ClosedDate
        CommunityOwnedDate ContentLicense""",
    "Comments": "Id PostId Score Text CreationDate UserDisplayName UserId ContentLicense",
    "Users": """Id Reputation CreationDate DisplayName LastAccessDate WebsiteUrl Location AboutMe
        Views UpVotes DownVotes ProfileImageUrl EmailHash Age AccountId""",
    "Votes": "Id PostId VoteTypeId UserId CreationDate BountyAmount",
    "Badges": "Id UserId Name Date Class TagBased",
    "Tags": "Id TagName Count ExcerptPostId WikiPostId IsModeratorOnly IsRequired",
    "PostLinks": "Id CreationDate PostId RelatedPostId LinkTypeId",
    "PostHistory": """Id PostHistoryTypeId PostId RevisionGUID CreationDate UserId UserDisplayName
        Comment Text CloseReasonId ContentLicense""",
}
_NUMBERS = ("Id", "Count", "Votes", "Score", "Reputation", "Views", "Age", "Class", "Amount")


def _type_of(field: str) -> Any:
    if field.endswith(_NUMBERS):
        return int
    if field.endswith("Date"):
        return datetime
    if field in ("TagBased", "IsModeratorOnly", "IsRequired"):
        return bool
    return [str] if field == "Tags" else str


TYPES = {table: {f: _type_of(f) for f in fields.split()} for table, fields in _FIELDS.items()}
_BY_KEY = {table.lower(): table for table in TYPES}
_FILE = re.compile(r"(?:.*-)?(\w+)\.(?:xml(?:\.(?:gz|bz2|xz|zst|7z))?|7z|parquet)", re.IGNORECASE)


def table_named(name: str) -> str | None:
    """The table that a name means, in any letter case, with or without underscores.

    >>> table_named("post_links"), table_named("POSTS"), table_named("rows")
    ('PostLinks', 'Posts', None)
    """
    return _BY_KEY.get(re.sub("[-_ ]", "", name.lower()))


def table_of_file(name: str) -> str | None:
    """The table that a file holds, judging by the file's name.

    >>> table_of_file("posthistory.xml"), table_of_file("stackoverflow.com-Votes.7z")
    ('PostHistory', 'Votes')
    """
    match = _FILE.fullmatch(name)
    return table_named(match[1]) if match and not name.startswith(".") else None


def attribute(table: str) -> str:
    """A table's name as an attribute of a site: `post_links` for PostLinks."""
    return re.sub("(?<=.)(?=[A-Z])", "_", table).lower()
